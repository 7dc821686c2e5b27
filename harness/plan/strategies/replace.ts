import { type PlannedMember, Unplannable } from '../draft.ts';
import { join, lead, remove } from '../moves.ts';
import type { Strategy } from './strategy.ts';

/** One member at a time gives way to a new one, as under cluster-api. */
export const replace: Strategy = function* (draft, { hop, order, leader: first }) {
  const learner = hop.joinAs === 'learner';
  if (learner) draft.needFeature('learners', '`replace` without `joinAs: voter`', hop.to);
  if (!hop.surge && order.length < 2) throw new Unplannable('`surge: false` needs two members');
  let leader = first;

  const retire = (old: PlannedMember): void => {
    if (!draft.members.includes(old)) return;
    if (old === leader) lead(draft, (leader = draft.contact(old)));
    remove(draft, old);
  };
  for (const old of order) {
    yield ['before', old];
    // A step at a point may have removed it, or taken the leader down.
    const takesTurn = draft.members.includes(old);
    if (!hop.surge) {
      retire(old);
      yield ['during', old];
    }
    if (takesTurn) {
      if (leader && !draft.voters.includes(leader)) leader = draft.contact();
      // Before every join, since the leader sends the snapshot, and an election may have moved it.
      if (leader) lead(draft, leader);
      join(draft, { version: hop.to, learner, replacing: { leader: leader?.member } });
    }
    if (hop.surge) {
      yield ['during', old];
      retire(old);
    }
    yield ['after', old];
  }
};
