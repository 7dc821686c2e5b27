import type { RecordHeader } from '../../../model/record.ts';
import type { CaseRun } from '../../../model/results.ts';
import { OUTCOMES } from '../../../model/verdict.ts';
import { type Group, groupBy } from '../../../util/lists.ts';
import { and } from '../../../util/wording.ts';
import { settingsOf } from '../settings.ts';

/** The healthy case that is most like this one: the one to read beside it. */
export function counterpartOf(run: CaseRun, matrix: CaseRun[]): CaseRun | undefined {
  if (run.result.outcome === 'healthy') return undefined;
  const healthy = matrix.filter((it) => it.result.outcome === 'healthy');
  return healthy
    .map((other) => ({ other, distance: distance(run.header, other.header) }))
    .sort((a, b) => a.distance - b.distance)[0]?.other;
}

/** The case that tells a matrix's story: an unexpected one, or else the worst. */
export function mostTelling(cases: Group<CaseRun>): CaseRun {
  const rank = ({ result }: CaseRun) =>
    (result.asExpected ? OUTCOMES.length : 0) + OUTCOMES.indexOf(result.outcome);
  return cases.reduce((best, it) => (rank(it) < rank(best) ? it : best));
}

/** What `other` does differently, a phrase each. */
export function differences(one: RecordHeader, other: RecordHeader): string[] {
  const phrase = (verb: string, items: string[]) =>
    items.length > 0 ? `${verb} ${and(items)}` : [];
  const { versions, added, dropped } = changesFrom(one, other);
  return [phrase('runs', versions), phrase('has', added), phrase('leaves out', dropped)].flat();
}

/** A change of release counts for less than a change of procedure: it is what a fix looks like. */
function distance(one: RecordHeader, other: RecordHeader): number {
  const { versions, added, dropped } = changesFrom(one, other);
  const hops = Math.abs(one.versions.length - other.versions.length);
  return versions.length + hops + 2 * (added.length + dropped.length);
}

function changesFrom(one: RecordHeader, other: RecordHeader) {
  const [ours, theirs] = [procedureOf(one), procedureOf(other)];
  const onlyIn = (these: typeof ours, those: typeof ours) =>
    [...these].flatMap(([key, text]) => (those.has(key) ? [] : `“${text}”`));
  return {
    versions: versionChanges(one.versions, other.versions),
    added: onlyIn(theirs, ours),
    dropped: onlyIn(ours, theirs),
  };
}

function versionChanges(ours: string[], theirs: string[]): string[] {
  if (ours.length !== theirs.length) return [theirs.join(' → ')];
  return theirs.flatMap((it, at) => (it === ours[at] ? [] : `${it} in place of ${ours[at] ?? ''}`));
}

/** A case's settings and phases, keyed by their words but for releases, and by their turn. */
function procedureOf(header: RecordHeader): Map<string, string> {
  const settings = Object.entries(settingsOf(header)).map(([key, value]) => `${key}: ${value}`);
  // The first phase, the bootstrap, follows from the settings; a last one may do nothing but check.
  const phases = header.plan
    .slice(1)
    .filter(({ steps }) => steps.some((it) => it.action.do !== 'settle'));
  const texts = [...settings, ...phases.map((it) => it.title)];
  const keyOf = (text: string) => text.replace(/\d+\.\d+\.\d+(-\w+\.\d+)?/g, '');
  const alike = groupBy(texts, keyOf);
  return new Map(alike.flatMap((all) => all.map((it, turn) => [`${turn} ${keyOf(it)}`, it])));
}
