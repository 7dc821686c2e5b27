import type { Finding, Verdict } from '../../model/verdict.ts';
import { groupBy } from '../../util/lists.ts';

/** A symptom that did not count, such as a cluster version held back while an initial member is late. */
export function isTransient({ kind, bug }: Finding, verdict: Verdict): boolean {
  return kind === 'symptom' && !verdict.signatures.includes(bug.id);
}

/** What the timeline marks. A transient symptom there would make a healthy case look faulty. */
export function lastingMatches(verdict: Verdict): Finding[] {
  return verdict.timeline.filter((it) => !isTransient(it, verdict));
}

/** The first sight of each bug that the verdict does not name, as when its damage was gone by the end. */
export function uncountedFindings(verdict: Verdict): Finding[] {
  const uncounted = lastingMatches(verdict).filter((it) => !verdict.signatures.includes(it.bug.id));
  return groupBy(uncounted, (it) => it.bug.id).map(([first]) => first);
}
