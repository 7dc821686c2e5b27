import { harmsData } from '../../checks/invariants/index.ts';
import type { Find } from '../../model/exploration.ts';
import { expectationMetBy, outcomeKeyOf } from '../../model/outcome-key.ts';
import type { CaseRun } from '../../model/results.ts';
import type { Timing } from '../../model/settings.ts';
import { planAlike } from '../../runner/jobs.ts';
import type { Runner } from '../../runner/runner.ts';
import { allInOrder } from '../../util/async.ts';
import { digestOf } from '../../util/hash.ts';
import { storeMatrix } from '../reported-run.ts';
import { matrixFor } from './planning.ts';
import type { Procedure } from './procedure.ts';
import type { Trials } from './trials.ts';
import { writeUp } from './write-up.ts';

export const CONFIRMING_RUNS = 5;

/** A run that failed, and when. */
export interface Sighting {
  procedure: Procedure;
  run: CaseRun;
  seconds: number;
}

export interface Confirmation {
  find: Find;
  /** By their paths in the run's folder. */
  files: Record<string, string>;
  /** The runs that the report shows for it. */
  runs: CaseRun[];
}

interface Context {
  runner: Runner;
  trials: Trials;
  timing?: Timing;
  hasTime: () => boolean;
}

/** The same in every search that sees this failure, so that searches can be merged. */
export function nameOf({ verdict }: CaseRun): string {
  const met = expectationMetBy(verdict);
  if (typeof met === 'object' && 'reproduces' in met) return met.reproduces.join('+');
  // Many panics have one message.
  return `new-${digestOf(outcomeKeyOf(verdict) + (verdict.unexplained[0]?.frame ?? ''))}`;
}

/** Measures how often a procedure fails as it was seen to, from the very text that is handed over. */
export async function confirm(
  { procedure, run: seen, seconds }: Sighting,
  { runner, trials, timing, hasTime }: Context,
): Promise<Confirmation> {
  const name = nameOf(seen);
  const versions = procedure.path.slice(procedure.first, procedure.last + 1);
  const title = `${versions.join(' → ')} ${outcomeKeyOf(seen.verdict)}`;
  const expect = expectationMetBy(seen.verdict);
  const matrix = matrixFor(procedure, { title, name: 'affected', expect });
  const cases = storeMatrix(runner, `tried/${seen.result.name}-shrunk/${name}.yaml`, matrix);
  const repeat = (timing: Timing | undefined, first: number, times: number): Promise<CaseRun[]> =>
    allInOrder(
      planAlike(cases, { timing }, first, times).map(async (it) => (await trials.runJob(it)).run),
    );

  // The run at etcd's own timing shows that no shortcut is the cause. It is the slowest, so it goes first.
  const [real = [], fast = []] = await allInOrder([
    repeat('real', CONFIRMING_RUNS + 1, 1),
    repeat(timing, 1, CONFIRMING_RUNS),
  ]);
  const fails = (run: CaseRun): boolean => run.result.asExpected;
  if (!fast.every(fails) && hasTime())
    fast.push(...(await repeat(timing, CONFIRMING_RUNS + 2, CONFIRMING_RUNS)));

  const runs = [...fast, ...real];
  const example = runs.find(fails) ?? seen;
  const { outcome, signatures, summary } = example.result;
  const isKnown = outcome === 'reproduced';
  const find: Find = {
    matrix: `found/${name}.yaml`,
    ...{ outcome, signatures, summary, seenAfterSeconds: seconds },
    known: isKnown,
    rate: { failed: fast.filter(fails).length, runs: fast.length },
    atRealTiming: real.every(fails),
    harmsData: [seen, ...runs.filter(fails)].some((it) => harmsData(it.verdict)),
    writeUp: isKnown ? undefined : `found/${name}.md`,
  };
  const files = { [find.matrix]: matrix };
  if (find.writeUp) files[find.writeUp] = writeUp(find, example, await example.load(), matrix);
  return { find, files, runs: runs.some(fails) ? runs : [seen, ...runs] };
}
