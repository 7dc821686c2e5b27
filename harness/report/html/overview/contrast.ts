import type { RecordHeader } from '../../../model/record.ts';
import type { CaseRun } from '../../../model/results.ts';
import { OUTCOMES } from '../../../model/verdict.ts';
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
export function mostTelling(cases: [CaseRun, ...CaseRun[]]): CaseRun {
  const rank = ({ result }: CaseRun) =>
    (result.asExpected ? OUTCOMES.length : 0) + OUTCOMES.indexOf(result.outcome);
  return cases.reduce((best, it) => (rank(it) < rank(best) ? it : best));
}

/** What `other` does differently, a phrase each. */
export function differences(one: RecordHeader, other: RecordHeader): string[] {
  return [...versionChanges(one, other), ...procedureChanges(one, other)];
}

/** A change of release counts for less than a change of procedure: it is what a fix looks like. */
function distance(one: RecordHeader, other: RecordHeader): number {
  return versionChanges(one, other).length + 2 * procedureChanges(one, other).length;
}

function versionChanges({ versions: ours }: RecordHeader, { versions }: RecordHeader): string[] {
  if (ours.length !== versions.length) return [`takes the path ${versions.join(' → ')}`];
  return versions.flatMap((it, at) =>
    it === ours[at] ? [] : [`runs ${it} in place of ${ours[at] ?? ''}`],
  );
}

function procedureChanges(one: RecordHeader, other: RecordHeader): string[] {
  const [ours, theirs] = [settingsOf(one), settingsOf(other)];
  const keys = Object.keys({ ...ours, ...theirs }).filter((key) => ours[key] !== theirs[key]);
  return [
    ...keys.map(
      (key) => `has ${key} ${theirs[key] ?? 'unset'} in place of ${ours[key] ?? 'unset'}`,
    ),
    ...phasesOnlyIn(other, one).map((it) => `adds “${it}”`),
    ...phasesOnlyIn(one, other).map((it) => `leaves out “${it}”`),
  ];
}

function phasesOnlyIn(header: RecordHeader, other: RecordHeader): string[] {
  const kind = (title: string) => title.replace(/\d+\.\d+\.\d+(-\w+\.\d+)?/g, '');
  const unmatched = other.plan.map((it) => kind(it.title));
  return header.plan
    .map((it) => it.title)
    .filter((title) => {
      const match = unmatched.indexOf(kind(title));
      if (match >= 0) unmatched.splice(match, 1);
      return match < 0;
    });
}
