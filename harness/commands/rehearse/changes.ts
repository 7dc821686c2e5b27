// What the route's releases do differently, for this user.
import { valueOf } from '../../config/config.ts';
import type { Difference } from '../../model/difference.ts';
import type { CaseRun } from '../../model/results.ts';
import { checkMonitoring, describeBroken, type MonitoringCheck } from '../../monitoring/check.ts';
import type { Query } from '../../monitoring/queries.ts';
import { conditionsOf } from '../../route/conditions.ts';
import { groupBy } from '../../util/lists.ts';
import { isAdded } from '../compare/lines.ts';
import { measureBeside, type Measured, prepareBench } from '../compare/measure.ts';
import type { Resources } from '../resources.ts';
import { deploymentOf } from './deployment.ts';
import type { Subject } from './subject.ts';

/** What was measured on the first and the last release of the route. */
export interface Measurements extends Pick<Measured, 'differences' | 'cost'> {
  monitoring?: MonitoringCheck;
  /** Sentences on what was not compared. */
  unchecked: string[];
}

export const NOT_MEASURED: Measurements = {
  differences: [],
  cost: [],
  unchecked: ['What changes in the metrics, defaults, commands and cost. `compare` measures that.'],
};

export async function measure(
  { versions }: Subject,
  queries: Query[],
  resources: Resources,
  signal: AbortSignal,
): Promise<Measurements> {
  const pair = { old: versions[0] ?? '', new: versions.at(-1) ?? '' };
  const bench = await prepareBench(pair, [], resources, { withTools: true, signal });
  const [measured] = await measureBeside(bench, ['surface', 'cost'], resources, () =>
    Promise.resolve(),
  );
  const { differences, cost, metrics, errors } = measured;
  const monitoring =
    metrics && queries.length > 0 ? checkMonitoring(queries, metrics, pair) : undefined;
  const unchecked = [
    ...(queries.length > 0 && !metrics
      ? ['Your alerts and panels, since the metrics could not be measured.']
      : []),
    ...[bench.unchecked, errors, monitoring?.unchecked ?? []].flat(),
  ];
  return { differences, cost, monitoring, unchecked };
}

/** A divergence is told as a bug instead, and a flag that goes as an edit if the config has it. */
export function changesFor(
  { config }: Subject,
  runs: CaseRun[],
  measured: Measurements,
): Difference[] {
  const replies = runs
    .flatMap((it) => it.verdict.differences)
    .filter((it) => it.area !== 'divergence');
  const isOwnSetting = ({ area, summary }: Difference): boolean => {
    const name = area === 'defaults' ? /default of -*([\w-]+)/.exec(summary)?.[1] : undefined;
    return Boolean(name && config && valueOf(config.read, name) !== undefined);
  };
  const concerns = (it: Difference): boolean =>
    !isAdded(it) &&
    it.known?.id !== 'go-runtime' &&
    !isOwnSetting(it) &&
    !(it.area === 'flags' && config?.read.hasCommandLine);
  return [
    ...groupBy(replies, (it) => it.known?.id ?? it.summary).map(([first]) => first),
    ...measured.differences.filter(concerns),
  ];
}

export function brokenMonitoring({ monitoring }: Measurements): string[] {
  return monitoring?.broken.map(describeBroken) ?? [];
}

/** Those of the route, and one more if the user's alerts or panels would break. */
export function allConditions(subject: Subject, measured: Measurements): string[] {
  const ofMonitoring =
    'You change the alerts and panels that use a metric or a label which goes away.';
  return [
    ...conditionsOf(subject.versions, deploymentOf(subject)),
    ...(brokenMonitoring(measured).length > 0 ? [ofMonitoring] : []),
  ];
}
