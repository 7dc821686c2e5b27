// Runs a candidate, and holds it to the latest patch of its minor version.
import * as z from 'zod';
import type { Case } from '../../model/case.ts';
import type { Difference } from '../../model/difference.ts';
import type { CaseRun, Conclusion } from '../../model/results.ts';
import { faultsAllowedBy } from '../../model/settings.ts';
import { isFailure } from '../../model/verdict.ts';
import { ReleaseUnavailable } from '../../releases/releases.ts';
import { checkJobs } from '../../runner/jobs.ts';
import type { Runner } from '../../runner/runner.ts';
import { allInOrder } from '../../util/async.ts';
import { groupBy } from '../../util/lists.ts';
import { type Bench, measureBeside, type Measured, prepareBench } from '../compare/measure.ts';
import { type FinishedRun, runAndReport, type RunSetup } from '../reported-run.ts';
import type { Resources } from '../resources.ts';
import { writeUpUnknown } from '../write-up/differences.ts';
import { absentBugs, type GatedCase, isHealthy, isWrittenToHave } from './bugs.ts';
import type { Candidate } from './candidate.ts';
import { conclude } from './conclusion.ts';
import { noWorseThan, planControl, runControls } from './controls.ts';
import { type GatePlan, type PlacedJob, planGate } from './plan.ts';

export interface CandidateOption {
  /** The path of a build's etcd, or of its folder. */
  candidate?: string;
}
export const CANDIDATE_OPTION = { candidate: z.string().min(1) };

/** With no cases, it runs the gate's own. */
export async function gate(
  cases: Case[] | undefined,
  path: string,
  setup: RunSetup,
): Promise<FinishedRun> {
  const { options, resources } = setup;
  const plan = await planGate(cases, path, options, resources);
  const { candidate, jobs, measurements, scope } = plan;
  const { build, latest } = candidate;
  // Every run is planned, and the releases are fetched, so that neither can fail once cases have started.
  const controls = jobs.flatMap((it) => planControl(it, latest));
  checkJobs([...jobs, ...controls], options);
  await allInOrder([latest, scope?.previous ?? latest].map((it) => resources.releases.get(it)));
  const how = { withTools: measurements.includes('surface'), signal: options.signal };
  const bench = await prepareBench({ old: latest, new: build.name }, [build], resources, how);
  return runAndReport(setup, async (runner) => ({
    conclusion: await runGate(runner, plan, bench, setup),
  }));
}

async function runGate(
  runner: Runner,
  plan: GatePlan,
  bench: Bench,
  { resources, options }: RunSetup,
): Promise<Conclusion> {
  const { candidate, jobs, measurements } = plan;
  const [measured, runs] = await measureBeside(bench, measurements, resources, () =>
    runner.runWhole(jobs),
  );
  const gated = await explainFailures(runner, jobs, runs, candidate);
  await addControlsOfBase(runner, gated, candidate);
  const inherited = await differencesOfBase(measured, plan, resources, options.signal);
  const differences = measured.differences.filter(
    ({ summary }) => !inherited.some((it) => it.summary === summary),
  );
  const conclusion = conclude(plan, gated, { ...measured, differences }, bench.unchecked);
  const { build, latest } = candidate;
  const versions = { old: latest, new: build.name };
  return writeUpUnknown(conclusion, { runner, resources, builds: [build], versions, runs });
}

/** Only where the candidate fails is the release run. The candidate is then held to what that did. */
async function explainFailures(
  runner: Runner,
  jobs: PlacedJob[],
  runs: CaseRun[],
  { latest }: Candidate,
): Promise<GatedCase[]> {
  const pairs = runs.map((run, index) => ({ run, job: jobs[index] as PlacedJob }));
  const failed = pairs.filter(
    ({ run: { result } }) => !result.asExpected && isFailure(result.outcome),
  );
  const controls = await runControls(
    runner,
    failed.map((it) => it.job),
    latest,
  );
  for (const pair of failed) {
    const expect = noWorseThan(controls.get(pair.job) ?? []);
    // The control may by chance not meet a bug that the release is known to have.
    const known = faultsAllowedBy(pair.job.scenario.expect);
    if (typeof expect === 'object' && 'atWorst' in expect)
      pair.run = await runner.revise(pair.run, {
        ...expect,
        faults: [...known, ...faultsAllowedBy(expect)],
      });
  }
  return groupBy(pairs, (it) => it.job.placement).map((own) => ({
    job: own[0].job,
    runs: own.map((it) => it.run),
    lacksControl: own.some(({ job }) => controls.get(job)?.length === 0),
  }));
}

/** Before a build is credited with a fix, its own release must show the bug in the same case. */
async function addControlsOfBase(
  runner: Runner,
  gated: GatedCase[],
  { base }: Candidate,
): Promise<void> {
  const mayBeFixed = absentBugs(gated)
    .map((id) => gated.filter((it) => isWrittenToHave(it, id)))
    .filter((own) => own.every(isHealthy))
    .flat();
  if (mayBeFixed.length === 0 || (await runner.whyUnavailable({ version: base, program: 'etcd' })))
    return;
  const controls = await runControls(runner, [...new Set(mayBeFixed.map((it) => it.job))], base);
  for (const it of mayBeFixed) it.control = controls.get(it.job);
}

/** A build of an earlier patch lacks what later patches added, and that is not its doing. */
async function differencesOfBase(
  { differences }: Measured,
  { candidate: { base, latest }, measurements }: GatePlan,
  resources: Resources,
  signal?: AbortSignal,
): Promise<Difference[]> {
  if (base === latest || differences.every((it) => it.known)) return [];
  const withTools = differences.some((it) => it.area === 'tools');
  const bench = await prepareBench({ old: latest, new: base }, [], resources, {
    withTools,
    signal,
  }).catch((error: unknown) => {
    if (error instanceof ReleaseUnavailable) return undefined;
    throw error;
  });
  if (!bench) return [];
  const wanted = measurements.filter((it) => it !== 'cost');
  const [measured] = await measureBeside(bench, wanted, resources, () => Promise.resolve());
  return measured.differences;
}
