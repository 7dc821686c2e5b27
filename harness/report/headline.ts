import { failsUnexpectedly, type Run } from '../model/results.ts';
import { statusOf } from '../model/status.ts';
import { and, count } from '../util/wording.ts';

export const INTERRUPTED = 'The run was interrupted: cases that had not started are missing.';

/** A whole run in one line: its conclusion, or else its totals. */
export function headline(run: Run): string {
  const text = `${run.interrupted ? 'Interrupted. ' : ''}${run.conclusion?.headline ?? totalsOf(run)}`;
  if (!run.unusedBinaries) return text;
  return `${text.replace(/\.?$/, '.')} No case ran your --binary for ${and(run.unusedBinaries)}.`;
}

/**
 * Whether a report shows the run in green. Two kinds of run pass and yet are not green: an empty
 * shard, which checked nothing, and a run whose failures the baseline has too.
 */
export function isGood(run: Run): boolean {
  const isEmpty = run.cases.length === 0 && !run.conclusion;
  const stillFails = run.changes !== undefined && run.cases.some(failsUnexpectedly);
  return statusOf(run) === 'pass' && !isEmpty && !stillFails;
}

const FAILURES = {
  reproduced: 'reproduced a known bug',
  latent: 'left latent damage',
  broken: 'broke',
};

/** It counts the expected failures, so that nobody reads "as expected" as "healthy". */
export function totalsOf({ cases }: Pick<Run, 'cases'>): string {
  if (cases.length === 0) return 'No case was run';
  const surprises = cases.filter((it) => !it.result.asExpected).length;
  const totals = `${cases.length - surprises} of ${count(cases.length, 'case run')} as expected`;
  if (surprises > 0) return `${totals}, and ${surprises} not`;
  const failed = Object.entries(FAILURES).flatMap(([outcome, words]) => {
    const { length } = cases.filter((it) => it.result.outcome === outcome);
    return length > 0 ? `${length} ${words}` : [];
  });
  return failed.length > 0 ? `${totals}, of which ${and(failed)}` : totals;
}
