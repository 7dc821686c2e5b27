// Measures two binaries beside a run's cases: what they offer, how they behave, and what a load costs.
import type { Build } from '../../model/build.ts';
import type { Cost } from '../../model/comparison.ts';
import type { Difference } from '../../model/difference.ts';
import type { Version } from '../../model/version.ts';
import { has } from '../../model/version-table.ts';
import { buildHas } from '../../releases/own-build.ts';
import { whyUnavailable } from '../../runner/programs.ts';
import {
  comparableItems,
  runSeries,
  SERIES,
  type Tried,
} from '../../surface/behaviour/behaviour.ts';
import type { Series } from '../../surface/behaviour/experiment.ts';
import { type Subject, Unmeasurable } from '../../surface/cluster.ts';
import { measureCost } from '../../surface/cost.ts';
import { compareCost } from '../../surface/cost-ratios.ts';
import { differencesBetween } from '../../surface/differences.ts';
import type { Metrics } from '../../surface/metrics.ts';
import { forBoth, type Pair } from '../../surface/pair.ts';
import { survey } from '../../surface/survey.ts';
import { forEachAtOnce } from '../../util/async.ts';
import { ReproError } from '../../util/errors.ts';
import { capitalised } from '../../util/wording.ts';
import type { Resources } from '../resources.ts';

/** `--case` takes these names beside those of the cases. */
const MEASUREMENTS = ['surface', 'behaviour', 'cost'] as const;
export type MeasurementName = (typeof MEASUREMENTS)[number];

/** The experiments of `behaviour` use learners, and calls that came with them in 3.4. */
export function measurementsFrom(old: Version): MeasurementName[] {
  return MEASUREMENTS.filter((it) => it !== 'behaviour' || has(old, 'learners'));
}

export interface Measured {
  differences: Difference[];
  cost: Cost[];
  metrics?: Pair<Metrics>;
  /** Why something could not be measured, through no fault of the new binary. */
  errors: string[];
}

export const NOTHING_MEASURED: Measured = { differences: [], cost: [], errors: [] };

const TOOLS = ['etcdctl', 'etcdutl'] as const;

/** Two binaries that are at hand, with those of their tools that both have. */
export interface Bench {
  subjects: Pair<Subject>;
  /** Sentences on the tools that are not compared. */
  unchecked: string[];
}

export async function prepareBench(
  versions: Pair<Version>,
  builds: Build[],
  resources: Resources,
  {
    withTools,
    signal = new AbortController().signal,
  }: { withTools: boolean; signal?: AbortSignal },
): Promise<Bench> {
  const load = await resources.programs();
  const sides = [versions.old, versions.new];
  const whyLacking = async (program: (typeof TOOLS)[number]): Promise<string | undefined> => {
    const own = builds.filter((it) => sides.includes(it.name));
    for (const { name, path } of own)
      if (!(await buildHas(path, program))) return `${name} comes without it.`;
    for (const version of sides.filter((it) => !own.some(({ name }) => name === it))) {
      const why = await whyUnavailable(load, { version, program });
      if (why) return why;
    }
    return undefined;
  };
  const tools: Subject['tools'] = [];
  const unchecked = [];
  for (const program of withTools ? TOOLS : []) {
    if (program === 'etcdutl' && !sides.every((it) => has(it, program))) continue;
    const why = await whyLacking(program);
    if (why) unchecked.push(`The subcommands of ${program} were not compared: ${why}`);
    else tools.push(program);
  }
  const subjects = await forBoth(versions, async (version): Promise<Subject> => {
    const programs = (['etcd', ...tools] as const).map((program) => ({ version, program }));
    const { runtime } = await load(programs, { images: {}, builds });
    return { version, runtime, tools, signal };
  });
  return { subjects, unchecked };
}

/** The cost is measured first and alone. The others mostly wait, so they run beside the other work. */
export async function measureBeside<T>(
  { subjects }: Bench,
  wanted: readonly MeasurementName[],
  resources: Resources,
  work: () => Promise<T>,
): Promise<[Measured, T]> {
  const versions = { old: subjects.old.version, new: subjects.new.version };
  const measure = async (name: MeasurementName, how: () => Promise<Partial<Measured>>) => {
    if (!wanted.includes(name)) return NOTHING_MEASURED;
    const tell = (text: string, done?: true): void =>
      resources.say({ subject: name, text, done, fleeting: true });
    tell(`measuring ${versions.old} and ${versions.new}`);
    const measured = await how().catch((error: unknown) => failureToMeasure(name, error, versions));
    tell('', true);
    return { ...NOTHING_MEASURED, ...measured };
  };

  const cost = await measure('cost', async () =>
    compareCost(await measureCost(subjects), versions),
  );
  const surveyed = measure('surface', async () => {
    const { old, new: fresh } = await survey(subjects);
    const differences = differencesBetween({ old: old.items, new: fresh.items }, versions);
    return { differences, metrics: { old: old.metrics, new: fresh.metrics } };
  });
  const tried = measure('behaviour', () => compareBehaviour(subjects, versions));
  const worked = work();
  await Promise.allSettled([surveyed, tried, worked]);
  return [together([await surveyed, await tried, cost]), await worked];
}

function together(parts: Partial<Measured>[]): Measured {
  return {
    differences: parts.flatMap((it) => it.differences ?? []),
    cost: parts.flatMap((it) => it.cost ?? []),
    metrics: parts.find((it) => it.metrics)?.metrics,
    errors: parts.flatMap((it) => it.errors ?? []),
  };
}

/** Each series starts up to three members of either binary. */
const SERIES_AT_ONCE = 2;

/** A series that fails does not keep the others from saying what differs. */
async function compareBehaviour(
  subjects: Pair<Subject>,
  versions: Pair<Version>,
): Promise<Measured> {
  const tried = new Map<Series, Pair<Tried>>();
  await forEachAtOnce(SERIES, SERIES_AT_ONCE, async (series) => {
    tried.set(series, await forBoth(subjects, (it) => runSeries(it, series)));
  });
  const parts = SERIES.flatMap((it) => tried.get(it) ?? []).flatMap((both) => {
    const differences = differencesBetween(comparableItems(both), versions);
    const failure = both.old.failure ?? both.new.failure;
    return [{ differences }, failure ? failureToMeasure('behaviour', failure, versions) : {}];
  });
  return together(parts);
}

/** If only the new binary fails at what it is asked, that is itself a difference. */
function failureToMeasure(
  name: MeasurementName,
  error: unknown,
  versions: Pair<Version>,
): Partial<Measured> {
  if (error instanceof ReproError)
    return { errors: [`The ${name} was not measured: ${error.message}`] };
  if (!(error instanceof Unmeasurable)) throw error;
  const summary = `${capitalised(error.version)} failed while its ${name} was measured: ${error.message}`;
  const isOnlyNew = error.version === versions.new && versions.new !== versions.old;
  if (!isOnlyNew) return { errors: [summary] };
  return {
    differences: [
      { area: name, summary, request: null, old: null, new: error.message, known: null },
    ],
  };
}
