import type { Hop } from '../../model/case.ts';
import type { Draft, PlannedMember } from '../draft.ts';

export interface Roll {
  hop: Hop;
  /** The members, in the order in which they are handled. */
  order: PlannedMember[];
  /** Who leads the hop, unless that is left to elections. */
  leader?: PlannedMember;
}

/** A moment in one member's turn. The steps that are planned there may change any member's state. */
export type Point = [moment: 'before' | 'during' | 'after', member: PlannedMember];

/** Plans a hop, and yields each of its points on the way. */
export type Strategy = (draft: Draft, roll: Roll) => Iterable<Point>;

export function isUp(draft: Draft, member: PlannedMember): boolean {
  return draft.running.includes(member);
}

export function isDown(draft: Draft, member: PlannedMember): boolean {
  return draft.members.includes(member) && member.state === 'stopped';
}
