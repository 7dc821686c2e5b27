// What changes between two releases or builds, measured on the binaries themselves.
import * as z from 'zod';
import type { Build } from '../../model/build.ts';
import type { Case } from '../../model/case.ts';
import type { BrokenQuery, Cost } from '../../model/comparison.ts';
import type { Difference } from '../../model/difference.ts';
import {
  hopsOf,
  looksLikeVersion,
  minorOf,
  minorsBetween,
  parseLatest,
  type Version,
} from '../../model/version.ts';
import { has, releaseNamed, versionsWith } from '../../model/version-table.ts';
import { checkMonitoring } from '../../monitoring/check.ts';
import { readQueries } from '../../monitoring/queries.ts';
import { checkJobs, type Job, planJobs } from '../../runner/jobs.ts';
import { checkOptions, type RunnerOptions, type Selection } from '../../runner/options.ts';
import { forBoth, type Pair } from '../../surface/pair.ts';
import { ReproError } from '../../util/errors.ts';
import { and } from '../../util/wording.ts';
import { buildAt } from '../builds.ts';
import { pinned } from '../latest.ts';
import { type FinishedRun, runAndReport } from '../reported-run.ts';
import { Resources } from '../resources.ts';
import { writeUpUnknown } from '../write-up/differences.ts';
import { allowing, comparedCases, goesBack, ownBugsOf } from './cases.ts';
import { conclude } from './conclusion.ts';
import { measureBeside, type MeasurementName, measurementsFrom, prepareBench } from './measure.ts';
import { selectParts } from './selection.ts';

export interface CompareOptions extends Omit<RunnerOptions, 'runtime' | 'binaries'>, Selection {
  /** Files of Prometheus rules and Grafana dashboards, to check against the metrics that go away. */
  monitoring?: string[];
}

export interface Comparison extends FinishedRun {
  /** The unknown ones come first, then bugs, and then what upstream meant. */
  differences: Difference[];
  cost: Cost[];
  /** The alerts and panels that use a metric or a label that goes away. */
  monitoring: BrokenQuery[];
}

interface ComparisonPlan {
  versions: Pair<Version>;
  builds: Build[];
  jobs: Job[];
  measurements: MeasurementName[];
  leftOut: string[];
  unchecked: string[];
}

/** Each of the two is a release, a latest patch such as `3.6.x`, or the path of a build. */
export async function compare(
  old: string,
  fresh: string,
  options: CompareOptions = {},
): Promise<Comparison> {
  const resources = new Resources(options);
  const plan = await planComparison({ old, new: fresh }, options, resources);
  const { versions, builds, jobs, measurements, leftOut } = plan;
  const { monitoring: files = [], signal } = options;
  const queries = await readQueries(files);
  if (files.length > 0 && !measurements.includes('surface'))
    throw new ReproError('--monitoring needs the metrics, so add --case surface');
  const withTools = measurements.includes('surface');
  const bench = await prepareBench(versions, builds, resources, { withTools, signal });

  const run = await runAndReport({ options, resources, inputs: files }, async (runner) => {
    const [measured, runs] = await measureBeside(bench, measurements, resources, () =>
      runner.runWhole(jobs),
    );
    const { metrics } = measured;
    const monitoring =
      metrics && files.length > 0 ? checkMonitoring(queries, metrics, versions) : undefined;
    const unchecked = [...bench.unchecked, ...plan.unchecked];
    if (files.length > 0 && !metrics)
      unchecked.push(
        'Your alerts and panels were not checked, since the metrics were not measured.',
      );
    const conclusion = conclude({ versions, runs, measured, monitoring, unchecked, leftOut });
    const compared = { runner, resources, builds, versions, runs };
    return { conclusion: await writeUpUnknown(conclusion, compared) };
  });
  const { differences = [], cost = [], monitoring = [] } = run.conclusion ?? {};
  return { ...run, differences, cost, monitoring };
}

export async function planComparison(
  given: Pair<string>,
  options: CompareOptions,
  resources = new Resources(options),
): Promise<ComparisonPlan> {
  checkOptions(options, { monitoring: z.array(z.string().min(1)) });
  const sides = await forBoth(
    { old: [given.old, 'old build'], new: [given.new, 'new build'] } as const,
    ([word, role]) => sideOf(word, role, resources),
  );
  const versions = { old: sides.old.version, new: sides.new.version };
  const builds = [sides.old.build ?? [], sides.new.build ?? []].flat();
  if (minorsBetween(versions.old, versions.new) < 0) {
    throw new ReproError(
      `${versions.old} is of a later minor version than ${versions.new}. Give the older one first: the comparison includes the way back`,
    );
  }

  const stops = await stopsBetween(versions, resources);
  const hops = hopsOf([versions.old, ...stops, versions.new]).map(({ from, to }) => ({
    old: from,
    new: to,
  }));
  const command = ['compare', ...[sides.old, sides.new].map((it) => it.build?.path ?? it.version)];
  const cases = hops.filter(isComparable).flatMap((hop) =>
    comparedCases('compare', hop).map((it): Case => ({
      ...it,
      name: hops.length > 1 ? `${it.name}-to-${minorOf(hop.new)}` : it.name,
      expect: allowing(ownBugsOf(hop.old)),
      latest: stops,
      builds,
      command,
    })),
  );
  const { cases: chosen, ...parts } = selectParts(
    measurementsFrom(versions.old),
    cases,
    (it) => it,
    options,
  );
  if (chosen.length + parts.measurements.length === 0)
    throw new ReproError('this shard has nothing to compare, so use fewer shards');
  const jobs = planJobs(chosen, options);
  checkJobs(jobs, options);
  return {
    versions,
    builds,
    jobs,
    ...parts,
    unchecked: limitsOf(hops, chosen.length > 0 ? stops : []),
  };
}

/** etcd cannot skip a minor version, so the cases go through the latest patch of each. */
async function stopsBetween(versions: Pair<Version>, resources: Resources): Promise<Version[]> {
  const first = Number(minorOf(versions.old).split('.')[1]);
  const length = Math.max(0, minorsBetween(versions.old, versions.new) - 1);
  const skipped = Array.from({ length }, (_, index) => `3.${first + index + 1}`);
  const patches = await resources.latestPatches(skipped);
  return skipped.map((it) => pinned(`${it}.x`, patches));
}

async function sideOf(
  word: string,
  role: string,
  resources: Resources,
): Promise<{ version: Version; build?: Build }> {
  if (!looksLikeVersion(word)) {
    const { build } = await buildAt(word, role, resources);
    return { version: build.name, build };
  }
  const minor = parseLatest(word);
  return {
    version: minor ? pinned(word, await resources.latestPatches([minor])) : releaseNamed(word),
  };
}

function isComparable({ old }: Pair<Version>): boolean {
  return has(old, 'learners');
}

function limitsOf(hops: Pair<Version>[], stops: Version[]): string[] {
  return [
    ...(stops.length > 0
      ? [
          `No cluster can skip a minor version, so replies and state were compared hop by hop, through ${and(stops)}.`,
        ]
      : []),
    ...(hops.every(isComparable)
      ? []
      : [`No experiment on behaviour was run, since those need etcd ${versionsWith('learners')}.`]),
    ...hops.flatMap((hop) => {
      if (!isComparable(hop))
        return `Replies and state were not compared from ${hop.old} to ${hop.new}, since that needs etcd ${versionsWith('learners')}.`;
      return goesBack(hop)
        ? []
        : `The way back from ${hop.new} to ${hop.old} was not tried, since etcd has no working downgrade there.`;
    }),
  ];
}
