import type { Hop } from '../../model/case.ts';
import type { Draft, PlannedMember } from '../draft.ts';

export interface Roll {
  hop: Hop;
  /** The members, in the order in which they are handled. */
  order: PlannedMember[];
  /** Who leads the hop, unless that is left to elections. */
  leader?: PlannedMember;
}

export type Strategy = (draft: Draft, roll: Roll) => void;
