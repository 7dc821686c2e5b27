// What the runs of a candidate show of each known bug.
import { affectsEarlierRelease } from '../../checks/known-bug.ts';
import { SIGNATURES } from '../../checks/signatures/index.ts';
import type { CandidateBug, CaseRun } from '../../model/results.ts';
import { bugsExpected, faultsAllowedBy } from '../../model/settings.ts';
import type { Verdict } from '../../model/verdict.ts';
import { isBuild, type Version } from '../../model/version.ts';
import { caseTitle } from '../../report/account.ts';
import { unique } from '../../util/lists.ts';
import { isCausedBy } from './place.ts';
import type { PlacedJob } from './plan.ts';

/** One case, with all that was run for it. */
export interface GatedCase {
  /** The first of its jobs. */
  job: PlacedJob;
  /** The runs with the candidate. */
  runs: CaseRun[];
  /** The candidate failed, and the latest patch then gave no result to compare with. */
  lacksControl?: boolean;
  /** The verdicts with the candidate's own release in its place, if that was run. */
  control?: Verdict[];
}

export function isWrittenToHave({ job }: GatedCase, id: string): boolean {
  return bugsExpected(job.placement.written.expect).includes(id);
}

export function isHealthy({ runs }: GatedCase): boolean {
  return runs.every((it) => it.result.outcome === 'healthy');
}

/** The bugs that a case is written to have, and that no run of the candidate has. */
export function absentBugs(gated: GatedCase[]): string[] {
  const seen = gated.flatMap((it) => it.runs).flatMap((it) => it.result.signatures);
  const written = gated.flatMap((it) => bugsExpected(it.job.placement.written.expect));
  return unique(written).filter((id) => !seen.includes(id));
}

export function bugsIn(gated: GatedCase[], latest: Version): CandidateBug[] {
  return [...presentBugs(gated, latest), ...fixedBugs(gated)];
}

function presentBugs(gated: GatedCase[], latest: Version): CandidateBug[] {
  const runs = gated.flatMap((it) => it.runs);
  return unique(runs.flatMap((it) => it.result.signatures)).map((id) => {
    const seen = runs.filter((it) => it.result.signatures.includes(id));
    const isInLatest = seen.every(({ result }) =>
      faultsAllowedBy(result.expected).some((it) => it.code === id),
    );
    const isOwn =
      isCausedBy(id, latest) ||
      seen.some((it) => it.header.binaries.every(({ version }) => isBuild(version)));
    // If a case that is written to have the bug has it, the candidate has merely never had the fix.
    const lacksFix = gated.some(
      (it) => isWrittenToHave(it, id) && it.runs.some((run) => seen.includes(run)),
    );
    const found = { id, cases: unique(seen.map(caseTitle)), isInLatest };
    if (isInLatest) return { ...found, status: isOwn ? 'still-there' : 'inherited' };
    if (lacksFix || isCausedBy(id, latest)) return { ...found, status: 'still-there' };
    return { ...found, status: isPastBug(id, latest) ? 'back' : 'new' };
  });
}

/** A matrix's own signature names no releases, and is taken to be of a past bug. */
function isPastBug(id: string, latest: Version): boolean {
  const bundled = SIGNATURES.find((it) => it.bug.id === id);
  return !bundled || affectsEarlierRelease(bundled, latest);
}

/** The candidate's own release must have shown the bug, and every case of the bug must be healthy. */
function fixedBugs(gated: GatedCase[]): CandidateBug[] {
  return absentBugs(gated).flatMap((id) => {
    const own = gated.filter((it) => isWrittenToHave(it, id));
    const shown = own.filter(({ control }) => control?.some((it) => it.signatures.includes(id)));
    if (shown.length === 0 || !own.every(isHealthy)) return [];
    return { id, status: 'fixed', cases: unique(shown.flatMap((it) => it.runs).map(caseTitle)) };
  });
}
