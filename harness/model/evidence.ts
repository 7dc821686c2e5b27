import type { Failure } from './failure.ts';
import type { MemberEntry, MemberName } from './member.ts';
import type { MemberView, Observation } from './observation.ts';
import type { RosterEntry } from './topology.ts';

export interface LogLine {
  /** Whose log it is: a member of a run, or a file given to `inspect`. */
  member: MemberName;
  number: number;
  text: string;
}

/** A backup's member records, and the true membership as far as it is known. */
export interface StoreEvidence {
  file: string;
  store: MemberEntry[];
  roster: RosterEntry[];
}

/** All that a signature may look at, at one checkpoint of a run. */
export interface Evidence {
  roster: RosterEntry[];
  views: MemberView[];
  /** The observations before this one, oldest first. */
  earlier: Observation[];
  failures: Failure[];
  /** What each member has logged since its latest start. */
  logs: LogLine[];
}
