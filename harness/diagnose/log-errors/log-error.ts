import type { KnownBug } from '../../checks/known-bug.ts';
import type { Bug } from '../../model/bug.ts';

export interface LogError {
  bug: Bug;
  says: RegExp;
  /** What such a line means. It follows "In FILE,". */
  summary: string;
  /** A later line that shows the error to be over. By default, that the member serves clients. */
  endedBy?: RegExp;
  /** How often the line must come to be more than a moment's trouble. */
  times?: number;
  /** The line is innocent if the same start also logs this. */
  unlessWith?: RegExp;
  /** Other errors lead to this one, so it is told only where none of them is found. */
  isConsequence?: boolean;
  /** Known bugs that end in the same words. */
  suspects?: KnownBug[];
  /** If the line may be harmless, why it is still worth a question, and what would settle that. */
  doubt?: { why: string; bring: string };
}

export const SERVING =
  /ready to serve client requests|serving (insecure )?client (traffic|requests)/;
export const CONNECTED = /became active/;

export function problem(
  id: string,
  title: string,
  explanation: string,
  ...workarounds: string[]
): Bug {
  return { id, title, explanation, workarounds };
}
