import type { Bug } from '../model/bug.ts';
import type { Evidence, LogLine } from '../model/evidence.ts';
import type { MemberId } from '../model/member.ts';
import type { Match } from '../model/verdict.ts';

export interface Signature {
  bug: Bug;
  /** Looks only at what was observed: never at an affected range, a case's name or `expect`. */
  match(evidence: Evidence): Match | undefined;
}

const LINES_A_MEMBER = 2;

/** The first few lines of each member's log that match. */
export function linesWith({ logs }: Evidence, matches: (text: string) => boolean): LogLine[] {
  const counts = new Map<string, number>();
  return logs.filter(({ member, text }) => {
    const count = counts.get(member) ?? 0;
    if (count === LINES_A_MEMBER || !matches(text)) return false;
    counts.set(member, count + 1);
    return true;
  });
}

/** What to call a member for a reader: our name for it, its own, or else its id. */
export function nameOf(
  { roster = [], views }: Pick<Evidence, 'roster' | 'views'>,
  id: MemberId,
): string {
  const entries = views.flatMap((view) => [...(view.members ?? []), ...(view.store ?? [])]);
  return (
    roster.find((it) => it.id === id)?.member ??
    entries.find((it) => it.id === id && it.name)?.name ??
    id
  );
}
