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

// Three members are the fewest that can spare one.
const rolling = fc.record({
  size: fc.integer({ min: 3, max: 9 }),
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

describe('any plan of a rolling strategy', () => {
  it('keeps a quorum and at most one learner, and ends whole on the last version', () => {
    const property = fc.property(rolling, ({ size, bootstrap, path, seed }) => {
      const scenario = caseOf(
        `cluster: ${JSON.stringify({ size, bootstrap })}`,
        `path: ${JSON.stringify(['3.5.19', ...path])}`,
      );
      const plan = planCase(scenario, seed);
      const states = [...follow(actionsOf(plan))];
      for (const members of states.slice(plan.phases[0].steps.length)) {
        const voters = members.filter((it) => !it.learner);
        expect(voters.filter((it) => it.up).length).to.be.above(voters.length / 2);
      }
      for (const members of states)
        expect(members.filter((it) => it.learner).length).to.be.at.most(1);

      const version = path.findLast((it) => it.to)?.to ?? '3.5.19';
      expect(states.at(-1)).to.deep.equal(Array(size).fill({ up: true, learner: false, version }));
      expect(plan.phases.flatMap((it) => it.steps).map((it) => it.number)).to.deep.equal(
        states.map((_, index) => index + 1),
      );
    });
    fc.assert(property, { seed: 20793, numRuns: 200 });
  });
});
