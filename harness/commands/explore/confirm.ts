import type { Find } from '../../model/exploration.ts';
import type { CaseRun } from '../../model/results.ts';
import { describeExpectation, type Timing } from '../../model/settings.ts';
import { planAlike } from '../../runner/jobs.ts';
import type { Runner } from '../../runner/runner.ts';
import { matrixFor } from '../../search/planning.ts';
import type { Procedure } from '../../search/procedure.ts';
import {
  faultsOfTarget,
  isDataHarmedBy,
  observedIn,
  showsTarget,
  type Target,
} from '../../search/target.ts';
import { allInOrder } from '../../util/async.ts';
import { storeMatrix } from '../reported-run.ts';
import { type ControlOptions, runOnRelease, runWithoutUpgrade } from './controls.ts';
import { nameOn, type OwnBuild, withBuilds } from './own-builds.ts';
import { writeUp } from './write-up.ts';

const CONFIRMING_RUNS = 5;

/** A run that failed, and when. */
export interface Sighting {
  procedure: Procedure;
  /** The procedure as far as its failure. */
  beginning: Procedure;
  run: CaseRun;
  target: Target;
  seconds: number;
}

export interface Confirmation {
  find: Find;
  /** By their paths in the run's folder. */
  files: Record<string, string>;
  /** The runs that the report shows for it. */
  runs: CaseRun[];
  /** Those that said nothing about etcd, and count for neither side. */
  errors: CaseRun[];
}

interface ConfirmOptions extends ControlOptions {
  runner: Runner;
  hasTime: () => boolean;
  /** Whether the shrinking ran out of time or of runs. */
  isCutShort: boolean;
}

/** Measures how often a procedure shows the failure, by running the very matrix that the user gets. */
export async function confirm(
  sighting: Sighting,
  procedure: Procedure,
  options: ConfirmOptions,
): Promise<Confirmation> {
  const { runner, trials, timing, hasTime, rank, isCutShort } = options;
  const { run: seen, target } = sighting;
  const matrix = matrixOfFailure(procedure, sighting, trials.builds);
  const written = storeMatrix(
    runner,
    `tried/${seen.result.name}-shrunk/${target.name}.yaml`,
    matrix,
  );
  const cases = written.map((it) => withBuilds(it, trials.builds));
  const repeat = (timing: Timing | undefined, first: number, times: number): Promise<CaseRun[]> =>
    allInOrder(
      planAlike(cases, { timing }, first, times).map(
        async (it) => (await runner.tryOut(it, { rank })).run,
      ),
    );

  // The run at etcd's own timing shows that no shortcut is the cause. It is the slowest, so it goes first.
  const [real = [], fast = []] = await allInOrder([
    repeat('real', CONFIRMING_RUNS + 1, 1),
    repeat(timing, 1, CONFIRMING_RUNS),
  ]);
  const fails = (run: CaseRun): boolean =>
    run.result.asExpected && showsTarget(observedIn(run.verdict), target);
  if (!fast.every(fails) && hasTime())
    fast.push(...(await repeat(timing, CONFIRMING_RUNS + 2, CONFIRMING_RUNS)));

  const errors = [...fast, ...real].filter((it) => it.result.outcome === 'error');
  const runs = [...fast, ...real].filter((it) => !errors.includes(it));
  const example = runs.find(fails) ?? seen;
  const base = findOf({ ...sighting, run: example });
  const onRelease = written[0] && (await runOnRelease(written[0], target, options));
  const isOfRelease = !onRelease || onRelease.fails === true;
  const find: Find = {
    ...base,
    control: onRelease && { releases: onRelease.releases, fails: onRelease.fails },
    isInherited:
      (base.known && isOfRelease && trials.builds.some((it) => it.isCandidate)) || undefined,
    rate: {
      failed: fast.filter(fails).length,
      runs: fast.filter((it) => runs.includes(it)).length,
    },
    atRealTiming: real.every(fails),
    harmsData: [seen, ...runs].some((it) => isDataHarmedBy(it.verdict, target)),
    writeUp: base.known ? undefined : base.matrix.replace(/yaml$/, 'md'),
  };
  const files = { [find.matrix]: matrix };
  const [scenario] = cases;
  if (find.writeUp && scenario) {
    const failed = {
      run: example,
      record: await example.load(),
      scenario: example === seen ? { obstacle: 'the failure did not show again' } : scenario,
      matrix: { file: find.matrix, text: matrix },
    };
    const control = onRelease?.shown ?? (await runWithoutUpgrade(scenario, options));
    files[find.writeUp] = writeUp(find, failed, { control, isCutShort });
  }
  return { find, files, errors, runs: runs.some(fails) ? runs : [seen, ...runs] };
}

/** A failure that was seen once, and never run again. */
export function seenOnce(sighting: Sighting, builds: OwnBuild[]): Confirmation {
  const { procedure, run, target } = sighting;
  const isInherited = target.isKnownDifference && builds.some((it) => it.isCandidate);
  const find = { ...findOf(sighting), ...(isInherited && { isInherited }) };
  return {
    find,
    files: { [find.matrix]: matrixOfFailure(procedure, sighting, builds) },
    errors: [],
    runs: [run],
  };
}

function matrixOfFailure(
  procedure: Procedure,
  { target: { expect } }: Sighting,
  builds: OwnBuild[],
): string {
  const versions = procedure.path.slice(procedure.first, procedure.last + 1);
  const title = `${versions.map((it) => nameOn(builds, it)).join(' → ')}: ${describeExpectation(expect)}`;
  const description = builds
    .filter((it) => versions.includes(it.standsFor))
    .map((it) => `${it.standsFor} stands for ${it.name}, so give --binary ${it.standsFor}=PATH.`)
    .join(' ');
  return matrixFor(procedure, {
    title,
    name: 'affected',
    description: description || undefined,
    expect,
  });
}

function findOf({ run, target, seconds }: Sighting): Find {
  const { outcome, signatures } = run.result;
  return {
    matrix: `found/${target.name}.yaml`,
    outcome,
    signatures: target.fault ? signatures : [target.name],
    summary:
      (target.fault ?? faultsOfTarget(run.verdict, target)[0])?.example ?? run.result.summary,
    seenAfterSeconds: seconds,
    known: outcome === 'reproduced',
    rate: { failed: 0, runs: 0 },
    atRealTiming: false,
    harmsData: isDataHarmedBy(run.verdict, target),
  };
}
