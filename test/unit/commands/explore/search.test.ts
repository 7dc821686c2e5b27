import { expect } from 'chai';
import { Generator } from '../../../../harness/commands/explore/generator.ts';
import { writtenCase } from '../../../../harness/commands/explore/procedure.ts';
import { shrink } from '../../../../harness/commands/explore/shrink.ts';
import { fingerprintOf } from '../../../../harness/commands/explore/trials.ts';
import { caseRun } from '../../../support/reported-runs.ts';

const VERSIONS = ['3.5.19', '3.5.21', '3.6.4'];
const draw = (generator, count) => Array.from({ length: count }, () => generator.next());
const procedures = (seed, count) =>
  draw(new Generator(VERSIONS, seed), count).map((it) => it.procedure);

describe('exploring', () => {
  it('draws legal procedures that depend on the seed alone', () => {
    expect(procedures(1, 20))
      .to.deep.equal(procedures(1, 20))
      .and.not.to.deep.equal(procedures(2, 20));
    expect(procedures(3, 100).map(fingerprintOf)).not.to.include(undefined);
  });

  it('follows up on latent damage by the same way in and other ways on', () => {
    const generator = new Generator(VERSIONS, 1);
    const [damaging] = procedures(9, 1).map((it) => ({
      ...it,
      stages: it.stages.map((stage) => ({ ...stage, maintenance: [] })),
    }));
    generator.learnFrom(damaging, caseRun('learner-promotion/fixed'));
    expect(draw(generator, 20).some((it) => it.isFollowUp)).to.be.false;

    generator.learnFrom(damaging, caseRun('learner-promotion/workaround-restart'));
    const followUps = draw(generator, 40)
      .filter((it) => it.isFollowUp)
      .map((it) => it.procedure.stages);
    expect(new Set(followUps.map((it) => JSON.stringify(it[2]))).size).to.be.above(5);
    for (const stages of followUps)
      expect(stages.slice(0, 2)).to.deep.equal(damaging.stages.slice(0, 2));
  });

  it('shrinks to just what a failure needs', async () => {
    const fails = ({ size, stages }) =>
      size >= 2 && stages.length === 3 && stages[2].upgrade.strategy === 'replace';
    const starts = procedures(4, 30).filter(fails);
    expect(starts).to.have.length.above(5);
    for (const start of starts) {
      const smallest = writtenCase(await shrink(start, async (it) => fails(it), 3));
      expect(smallest).to.deep.equal({
        cluster: { size: 2 },
        path: ['3.5.19', '3.5.21', { to: '3.6.4', strategy: 'replace' }],
      });
    }
  });
});
