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
  /** Cut off from every peer. */
  isolated: z.boolean().optional(),
  /** The peers to which its link is cut, both ways. */
  cutFrom: z.array(z.string()).optional(),
});
export type RosterEntry = z.infer<typeof RosterEntry>;

export function areLinked(a: RosterEntry, b: RosterEntry): boolean {
  const refuses = (one: RosterEntry, other: RosterEntry) =>
    one.isolated ?? one.cutFrom?.includes(other.member);
  return a.member === b.member || !(refuses(a, b) || refuses(b, a));
}

export function cutLink(a: RosterEntry, b: RosterEntry): void {
  a.cutFrom = [...(a.cutFrom ?? []), b.member];
  b.cutFrom = [...(b.cutFrom ?? []), a.member];
}

export function healLinks(roster: readonly RosterEntry[]): void {
  for (const it of roster) it.isolated = it.cutFrom = undefined;
}

export function isCut({ isolated, cutFrom }: RosterEntry): boolean {
  return isolated === true || cutFrom !== undefined;
}

/** The running voters that reach a quorum, and so could lead. */
export function possibleLeaders<T extends RosterEntry>(roster: readonly T[]): T[] {
  const voters = roster.filter((it) => !it.learner);
  const running = voters.filter((it) => it.state === 'running');
  return running.filter(
    (it) => running.filter((peer) => areLinked(it, peer)).length > voters.length / 2,
  );
}

/** The running members that work whoever leads. With one link cut, that is neither of its ends. */
export function majority<T extends RosterEntry>(roster: readonly T[]): T[] {
  const leaders = possibleLeaders(roster);
  const isServed = (it: T) =>
    it.state === 'running' && leaders.every((leader) => areLinked(it, leader));
  return leaders.length > 0 ? roster.filter(isServed) : [];
}

/** The running voters that a cut keeps from every possible leader. They must take no write. */
export function minority<T extends RosterEntry>(roster: readonly T[]): T[] {
  const leaders = possibleLeaders(roster);
  const voters = roster.some(isCut)
    ? roster.filter((it) => it.state === 'running' && !it.learner)
    : [];
  return voters.filter((it) => !leaders.some((leader) => areLinked(it, leader)));
}

export function hasQuorum(roster: readonly RosterEntry[]): boolean {
  return majority(roster).some((it) => !it.learner);
}

export type Role = 'voter' | 'learner' | 'absent';

/** What one member is, and what a member list or a store has it as. */
export interface ListedRole {
  id: MemberId;
  /** Absent for one that is not in the cluster. */
  member?: MemberName;
  expected: Role;
  actual: Role;
}

/** An entry of a member list, of a store, or of a ConfState, which has no names. */
export type Listed = Pick<MemberEntry, 'id' | 'learner'> & { name?: string };

export function compareMember(roster: RosterEntry[], list: Listed[], id: MemberId): ListedRole {
  const entry = list.find((it) => it.id === id);
  // An initial member that has not told its id yet is known by name alone.
  const known = roster.find((it) => (it.id ? it.id === id : it.member === entry?.name));
  const [expected = 'absent', actual = 'absent'] = [known && roleOf(known), entry && roleOf(entry)];
  return { id, member: known?.member, expected, actual };
}

/** Where a member list or a store differs from the true membership. */
export function membershipDifferences(roster: RosterEntry[], list: Listed[]): ListedRole[] {
  return unique([...roster, ...list].flatMap((it) => it.id ?? []))
    .map((id) => compareMember(roster, list, id))
    .filter((it) => it.expected !== it.actual);
}
