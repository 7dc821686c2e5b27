import * as z from 'zod';
import { type Exploration, explorationOf } from '../../model/exploration.ts';
import type { Tool } from '../../model/launch.ts';
import { restoreToolOf } from '../../model/plan.ts';
import { hopsOf, minorsBetween, type Version } from '../../model/version.ts';
import { beyondContainers, type Job, planJobs } from '../../runner/jobs.ts';
import { checkBinaries, checkOptions, type RunnerOptions } from '../../runner/options.ts';
import { type ProgramLoader, whyUnavailable } from '../../runner/programs.ts';
import type { Runner } from '../../runner/runner.ts';
import { Generator } from '../../search/generator.ts';
import { type CanRun, matrixFor } from '../../search/planning.ts';
import { ReproError } from '../../util/errors.ts';
import { unique } from '../../util/lists.ts';
import { CANDIDATE_OPTION, type CandidateOption } from '../candidate/gate.ts';
import { casesOf } from '../load.ts';
import { type FinishedRun, runAndReport } from '../reported-run.ts';
import { Resources } from '../resources.ts';
import { conclude } from './conclusion.ts';
import { nameOn, type OwnBuild, placeBuilds, withBuilds } from './own-builds.ts';
import { Search, type SearchOptions } from './search.ts';
import { Trials } from './trials.ts';

export type ExploreOptions = RunnerOptions & SearchOptions & CandidateOption;

/** Searches for an ordinary procedure that fails along a path, or on one release. */
export async function explore(
  versions: Version[],
  options: ExploreOptions = {},
): Promise<FinishedRun & { exploration: Exploration }> {
  const { path, builds, resources } = await prepare(versions, options);
  const missing = await getPrograms(unique(path), builds, await resources.programs());
  const setup = { options: { ...options, binaries: {} }, resources };
  const { exploration, ...finished } = await runAndReport(setup, async (runner) => {
    const trials = new Trials(runner, options.timing, builds);
    const search = new Search(runner, trials, path, runnableWith(options, missing), options);
    await search.run();
    runner.say({ subject: 'explore', text: 'done', fleeting: true, done: true });
    const exploration = resultOf(search, runner, {
      paths: [path.map((it) => nameOn(builds, it))],
      seeds: [options.seed ?? 1],
      notTried: missing.map(
        (it) =>
          `A restore on ${nameOn(builds, it.version)}, since its ${it.program} is not available.`,
      ),
    });
    return { conclusion: conclude(exploration), exploration };
  });
  if (!exploration) throw new ReproError('the search was interrupted');
  return { ...finished, exploration };
}

async function prepare(
  versions: Version[],
  options: ExploreOptions,
): Promise<{ path: Version[]; builds: OwnBuild[]; resources: Resources }> {
  checkOptions(options, {
    ...CANDIDATE_OPTION,
    budgetSeconds: z.number().positive(),
    first: z.boolean(),
  });
  checkBinaries(options, versions);
  // The builds run under names of their own, so that the releases can be had beside them.
  const resources = new Resources({ ...options, binaries: {} });
  const { path, builds } = await placeBuilds(versions, options, resources);
  ensureLegal(path.map((it) => nameOn(builds, it)));
  return { path, builds, resources };
}

/** What a search found. Its failing runs and its errors are kept for the report. */
function resultOf(
  search: Search,
  runner: Runner,
  scope: Pick<Exploration, 'paths' | 'seeds' | 'notTried'>,
): Exploration {
  const { procedures, followUps, covered, seconds, errors } = search;
  const confirmations = search.finds.all;
  for (const { find, runs } of confirmations) {
    // A record that stayed in the folder would count against the candidate in a later report.
    for (const run of runs) runner[find.isInherited ? 'discard' : 'keep'](run);
  }
  for (const run of errors) runner.keep(run);
  const finds = confirmations.map((it) => it.find);
  return explorationOf(finds, runner.out.path, {
    ...scope,
    procedures,
    followUps,
    covered,
    seconds,
    errors: errors.map((it) => it.result.summary),
  });
}

/** The first procedures that a search with this seed would try. */
export async function planExploration(
  versions: Version[],
  options: ExploreOptions,
): Promise<Job[]> {
  const { path, builds } = await prepare(versions, options);
  const generator = new Generator(path, options.seed ?? 1, runnableWith(options));
  const cases = ['p1', 'p2', 'p3'].flatMap((name) =>
    casesOf(matrixFor(generator.next().procedure, { name }), 'explore.yaml'),
  );
  return planJobs(
    cases.map((it) => withBuilds(it, builds)),
    { timing: options.timing },
  );
}

function ensureLegal(versions: Version[]): void {
  if (versions.length === 0)
    throw new ReproError('explore needs at least one version, or --candidate');
  for (const { from, to } of hopsOf(versions)) {
    if ([0, 1].includes(minorsBetween(from, to))) continue;
    throw new ReproError(
      `${from} to ${to} is no legal hop: explore goes up one minor version at a time`,
    );
  }
}

function runnableWith({ runtime }: ExploreOptions, missing: Tool[] = []): CanRun {
  const isMissing = ({ version, program }: Tool): boolean =>
    missing.some((it) => it.version === version && it.program === program);
  return (plan) =>
    !plan.tools.some(isMissing) && !(runtime === 'container' && beyondContainers(plan));
}

/**
 * Gets every program before the clock starts, and refuses a release that cannot be had. A search
 * can do without a restore tool, so those that are missing are returned.
 */
async function getPrograms(
  path: Version[],
  builds: OwnBuild[],
  loadPrograms: ProgramLoader,
): Promise<Tool[]> {
  const whyLacking = ({ version, program }: Tool): Promise<string | undefined> =>
    whyUnavailable(loadPrograms, { version: nameOn(builds, version), program }, { builds });
  const reasons = await Promise.all(
    path.map((version) => whyLacking({ version, program: 'etcd' })),
  );
  if (reasons.some(Boolean)) throw new ReproError(reasons.filter(Boolean).join('\n\n'));
  // A find can do without its control, which then says that it gave no result.
  await Promise.all(
    builds.map((it) => whyUnavailable(loadPrograms, { version: it.control, program: 'etcd' })),
  );
  const tools = path.map(restoreToolOf);
  const lacks = await Promise.all(tools.map(whyLacking));
  return tools.filter((_, index) => lacks[index]);
}
