import type { Failure } from './failure.ts';
import type { MemberName } from './member.ts';
import type { MemberView, Observation } from './observation.ts';
import type { RosterEntry } from './topology.ts';

export interface LogLine {
  /** Whose log it is: a member of a run, or a file given to `inspect`. */
  member: MemberName;
  number: number;
  text: string;
}

/** All that a signature may look at. A run supplies it at each checkpoint, and `inspect` once. */
export interface Evidence {
  /** The true membership, where it is known. */
  roster?: RosterEntry[];
  views: MemberView[];
  /** The observations before this one, oldest first. */
  earlier: Observation[];
  failures: Failure[];
  /** In a run, what each member has logged since its latest start. */
  logs: LogLine[];
}
