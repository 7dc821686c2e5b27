import { expect } from 'chai';
import fc from 'fast-check';
import { actionsOf } from '../../../harness/model/plan.ts';
import { planCase } from '../../../harness/plan/planner.ts';
import { caseOf } from '../../support/cases.ts';

const hop = fc.record({
  to: fc.constantFrom('3.5.21', '3.6.4'),
  strategy: fc.constantFrom('in-place', 'replace'),
  order: fc.constantFrom('oldest-first', 'newest-first', 'random'),
  leader: fc.constantFrom('last', 'first', 'unsteered'),
  joinAs: fc.constantFrom('learner', 'voter'),
  surge: fc.boolean(),
});

const rolling = (least: number) =>
  fc.record({
    size: fc.integer({ min: least, max: 9 }),
    bootstrap: fc.constantFrom('static', 'learners', 'voters'),
    path: fc.array(fc.oneof(hop, hop, fc.constant('restart-each')), { minLength: 1, maxLength: 4 }),
    seed: fc.nat(),
  });

/** Follows a plan with bookkeeping of its own, and yields the cluster after each action. */
function* follow(actions) {
  const members = new Map();
  for (const action of actions) {
    const member = members.get(action.member);
    if (action.via) expect(members.get(action.via)).to.include({ up: true, learner: false });
    if (action.do === 'found')
      action.launches.forEach((it) =>
        members.set(it.member, { up: true, learner: false, version: it.version }),
      );
    if (action.do === 'add') members.set(action.member, { up: false, learner: action.learner });
    if (action.do === 'start') Object.assign(member, { up: true, version: action.version });
    if (action.do === 'stop') member.up = false;
    if (action.do === 'promote') member.learner = false;
    if (action.do === 'remove') members.delete(action.member);
    yield [...members.values()];
  }
}

/** Checks the plans of clusters that have at least this many members. */
function forPlansFrom(least: number, check) {
  const property = fc.property(rolling(least), ({ size, bootstrap, path, seed }) => {
    // The planner refuses to remove the only member.
    fc.pre(size > 1 || path.every((it) => it.strategy !== 'replace' || it.surge));
    const scenario = caseOf(
      `cluster: ${JSON.stringify({ size, bootstrap })}`,
      `path: ${JSON.stringify(['3.5.19', ...path])}`,
    );
    const plan = planCase(scenario, seed);
    check({ size, path, plan, states: [...follow(actionsOf(plan))] });
  });
  fc.assert(property, { seed: 20793, numRuns: 200 });
}

describe('any plan of a rolling strategy', () => {
  it('keeps a quorum from three members up, the fewest that can spare one', () => {
    forPlansFrom(3, ({ plan, states }) => {
      for (const members of states.slice(plan.phases[0].steps.length)) {
        const voters = members.filter((it) => !it.learner);
        expect(voters.filter((it) => it.up).length).to.be.above(voters.length / 2);
      }
    });
  });

  it('has at most one learner, and ends whole on the last version, at any size', () => {
    forPlansFrom(1, ({ size, path, plan, states }) => {
      for (const members of states)
        expect(members.filter((it) => it.learner).length).to.be.at.most(1);

      const version = path.findLast((it) => it.to)?.to ?? '3.5.19';
      expect(states.at(-1)).to.deep.equal(Array(size).fill({ up: true, learner: false, version }));
      expect(plan.phases.flatMap((it) => it.steps).map((it) => it.number)).to.deep.equal(
        states.map((_, index) => index + 1),
      );
    });
  });
});
