import { expect } from 'chai';
import { casesOf } from '../../../harness/commands/load.ts';
import { planJobs } from '../../../harness/runner/jobs.ts';
import { damageIn } from '../../../harness/search/damage.ts';
import { DIMENSIONS } from '../../../harness/search/dimensions.ts';
import { Generator } from '../../../harness/search/generator.ts';
import { matrixFor, planOf } from '../../../harness/search/planning.ts';
import { allChoicesOf, includes } from '../../../harness/search/procedure.ts';
import { shrink } from '../../../harness/search/shrink.ts';
import { write } from '../../../harness/search/write.ts';
import { realRecord } from '../../support/records.ts';
import { caseRun } from '../../support/reported-runs.ts';

const PATH = ['3.5.19', '3.5.21', '3.6.4'];
const draw = (generator, count) => Array.from({ length: count }, () => generator.next());
const procedures = (seed, count, path = PATH, canRun?) =>
  draw(new Generator(path, seed, canRun), count).map((it) => it.procedure);
const procedureOf = (choices, rest = {}) => ({
  ...{ path: PATH, first: 0, last: 2, seed: 1, ...rest },
  choices: [['size', '3', 0], ...choices].map(([dimension, value, stage, more], index) => ({
    id: index + 1,
    dimension,
    value,
    stage,
    ...more,
  })),
});
const jobOf = (procedure) =>
  planJobs(casesOf(matrixFor(procedure, { name: 'p' }), 'p.yaml'), {})[0];

describe("explore's procedures", () => {
  it('depend on the seed alone', () => {
    expect(procedures(1, 5))
      .to.deep.equal(procedures(1, 5))
      .and.not.to.deep.equal(procedures(2, 5));
  });

  it('take every value of every dimension, and draw no warning', () => {
    const all = [...procedures(1, 120, ['3.5.37', '3.6.18']), ...procedures(1, 40, ['3.7.5'])];
    expect(all.flatMap((it) => jobOf(it).plan.warnings)).to.be.empty;
    const drawn = all.flatMap(allChoicesOf).map((it) => `${it.dimension}: ${it.value}`);
    const table = Object.entries(DIMENSIONS).flatMap(([name, it]) =>
      it.values.map(([value]) => `${name}: ${value}`),
    );
    expect(table.filter((it) => !drawn.includes(it))).to.deep.equal([]);
  });

  it('have only plans that can be run', () => {
    const restores = (canRun) =>
      JSON.stringify(procedures(1, 30, ['3.5.24'], canRun).map((it) => write(it).written)).includes(
        'restore',
      );
    expect(restores(undefined)).to.be.true;
    expect(restores((plan) => plan.tools.every((it) => it.program !== 'etcdutl'))).to.be.false;
  });

  it('shuffle by a seed of their own, which their matrix keeps', () => {
    const orders = [1, 2, 3, 4, 5, 6].map((seed) => {
      const { plan } = jobOf(procedureOf([['order', 'random', 1]], { seed }));
      return plan.phases[1].steps.map((it) => it.title).join();
    });
    expect(new Set(orders).size).to.be.above(2);
  });

  for (const [what, choices] of Object.entries({
    'rolls back past the point of no return': [
      ['size', '1', 0],
      ['rollback', 'upgrade one member, and take it back', 1],
    ],
    'calls a learner': [
      ['learner', 'add and promote', 0],
      ['data', 'put', 0, { member: 'newest', meanwhile: true }],
    ],
    'loses the quorum': [
      ['fault', 'kill', 0],
      ['fault', 'kill', 0, { member: 'newest', meanwhile: true }],
    ],
    'restores in the middle of a hop': [['recovery', 'restore', 1, { at: 'after-first' }]],
  })) {
    it(`never include one that ${what}`, () => {
      const procedure = procedureOf(choices);
      if (choices[0][0] === 'size') procedure.choices.shift();
      expect(planOf(procedure)).to.be.undefined;
      expect(planOf({ ...procedure, choices: procedure.choices.slice(0, -1) })).to.exist;
    });
  }
});

describe("explore's steering", () => {
  it('learns of latent damage from a run that left some', () => {
    const damageOf = (name) => damageIn(realRecord(name), caseRun(name).verdict);
    expect(damageOf('learner-promotion/fixed')).to.be.empty;
    expect(damageOf('learner-promotion/workaround-restart').map((it) => it.bug)).to.include(
      'stale-learner-flag',
    );
  });

  it('follows up on damage by the same way in and other ways on, until its bug is found', () => {
    const generator = new Generator(PATH, 1);
    const beginning = procedureOf(
      [
        ['bootstrap', 'learners', 0],
        ['leases', 'grant', 1],
      ],
      { last: 1 },
    );
    expect(draw(generator, 10).some((it) => it.isFollowUp)).to.be.false;
    generator.learnFrom([{ key: 'damage', step: 1, bug: 'a-bug', extent: 5 }], () => beginning);
    const followUps = draw(generator, 12)
      .filter((it) => it.isFollowUp)
      .map((it) => it.procedure);
    expect(new Set(followUps.map((it) => planOf(it).fingerprint)).size).to.be.above(5);
    for (const it of followUps) expect(it.choices.slice(0, 3)).to.deep.equal(beginning.choices);

    generator.avoid(procedureOf([['bootstrap', 'learners', 0]]), ['a-bug']);
    const repeats = draw(generator, 30).filter((it) => includes(it.procedure, beginning));
    expect(repeats.length).to.be.below(3);
  });
});

describe('shrinking', () => {
  it('removes the steps, settings and versions that a failure does not need', async () => {
    const text = (it) => JSON.stringify(write(it).written);
    const fails = (it) =>
      /"to":"3.6.4","strategy":"replace"/.test(text(it)) && text(it).includes('"snapshot"');
    const starts = procedures(4, 120).filter(fails).slice(0, 3);
    expect(starts).to.have.length.above(1);
    for (const start of starts) {
      const smallest = await shrink(start, {
        fingerprintOf: (it) => planOf(it)?.fingerprint,
        stillFails: async (it) => fails(it),
        goesOn: () => true,
        atOnce: 3,
      });
      expect(smallest.choices.map((it) => it.value)).to.have.members(['replace', 'raft snapshot']);
      expect([smallest.first, smallest.last]).to.deep.equal([1, 2]);
    }
  });
});

describe('a search', () => {
  it('compares replies before all else', () => {
    const { choices } = new Generator(PATH, 1).next().procedure;
    expect(choices.map((it) => it.dimension)).to.include('compared requests');
  });
});

describe('a search between two patches', () => {
  it('goes back with the old binary, and never enables a downgrade', () => {
    const generator = new Generator(['3.6.4', '3.6.18'], 1);
    const drawn = Array.from({ length: 60 }, () => generator.next().procedure);
    expect(drawn.flatMap((it) => it.choices.map(({ value }) => value))).to.include(
      'downgrade, and upgrade again',
    );
    expect(drawn.map((it) => matrixFor(it, { name: 'p' })).join()).not.to.include('downgrade:');
  });
});
