// Who is in a cluster, and in what state. The planner, the engine and the judge all go by this.
import * as z from 'zod';
import { unique } from '../util/lists.ts';
import { type MemberEntry, type MemberId, type MemberName, roleOf } from './member.ts';

/** A member as it should be, going by what the harness did and etcd acknowledged. */
export const RosterEntry = z.object({
  member: z.string(),
  /** Unknown until an initial member has told it. */
  id: z.string().optional(),
  version: z.string().optional(),
  learner: z.boolean(),
  /** `exited` is the only one that nobody asked for. */
  state: z.enum(['unstarted', 'running', 'paused', 'stopped', 'exited']),
});
export type RosterEntry = z.infer<typeof RosterEntry>;

export function hasQuorum(roster: readonly Pick<RosterEntry, 'learner' | 'state'>[]): boolean {
  const voters = roster.filter((it) => !it.learner);
  return voters.filter((it) => it.state === 'running').length > voters.length / 2;
}

export type Role = 'voter' | 'learner' | 'absent';

/** What one member is, and what a member list or a store has it as. */
export interface Comparison {
  id: MemberId;
  /** Absent for one that is not in the cluster. */
  member?: MemberName;
  expected: Role;
  actual: Role;
}

export function compareMember(
  roster: RosterEntry[],
  list: MemberEntry[],
  id: MemberId,
): Comparison {
  const entry = list.find((it) => it.id === id);
  // An initial member that has not told its id yet is known by name alone.
  const known = roster.find((it) => (it.id ? it.id === id : it.member === entry?.name));
  const [expected = 'absent', actual = 'absent'] = [known && roleOf(known), entry && roleOf(entry)];
  return { id, member: known?.member, expected, actual };
}

/** Where a member list or a store differs from the true membership. */
export function membershipDifferences(roster: RosterEntry[], list: MemberEntry[]): Comparison[] {
  return unique([...roster, ...list].flatMap((it) => it.id ?? []))
    .map((id) => compareMember(roster, list, id))
    .filter((it) => it.expected !== it.actual);
}
