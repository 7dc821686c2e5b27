// Runs every series of experiments on a binary.
import type { Cluster } from '../../engine/cluster.ts';
import { RetryableError, StepFailure } from '../../engine/errors.ts';
import { EtcdError } from '../../etcd/client/errors.ts';
import { ReproError } from '../../util/errors.ts';
import { type Subject, Unmeasurable, withCluster } from '../cluster.ts';
import type { Item } from '../item.ts';
import type { Pair } from '../pair.ts';
import { CERTIFICATES, LOGINS } from './access.ts';
import { ALARMS } from './alarms.ts';
import type { Experiment, Series } from './experiment.ts';
import { LEASES } from './leases.ts';
import { LEARNERS, QUORUM } from './members.ts';
import { SETTINGS } from './settings.ts';
import { DAMAGED_STORE, DAMAGED_WAL, LARGE_STORE } from './storage.ts';
import { WATCHES } from './watches.ts';

/** Those that mostly wait come first, so that the others can run meanwhile. */
export const SERIES = [
  QUORUM,
  LEASES,
  SETTINGS,
  DAMAGED_STORE,
  WATCHES,
  LARGE_STORE,
  LEARNERS,
  LOGINS,
  CERTIFICATES,
  ALARMS,
  DAMAGED_WAL,
];

export interface Tried {
  items: Item[];
  /** Why the series ended early. An outcome before it, if it differs, is often the cause. */
  failure?: Unmeasurable | ReproError;
}

export async function runSeries(subject: Subject, series: Series): Promise<Tried> {
  const { version } = subject;
  const wanted = { size: 1, timing: 'fast', flags: {}, ...series.cluster?.(version) } as const;
  let items: Item[] = [];
  try {
    await withCluster(subject, wanted, async (cluster) => {
      items = [];
      for (const experiment of series.experiments) items.push(...(await run(experiment, cluster)));
    });
    return { items };
  } catch (error) {
    if (error instanceof Unmeasurable || error instanceof ReproError)
      return { items, failure: error };
    throw error;
  }
}

/** An outcome that only the new binary has is no change. One that it lacks is, if it got that far. */
export function comparableItems({ old, new: fresh }: Pair<Tried>): Pair<Item[]> {
  const sharedWith = (other: Tried) => (item: Item) =>
    other.items.some((it) => it.name === item.name);
  return {
    old: fresh.failure ? old.items.filter(sharedWith(fresh)) : old.items,
    new: fresh.items.filter(sharedWith(old)),
  };
}

/** A call that got no answer may yet be applied, so the series then begins again on a new cluster. */
async function run(experiment: Experiment, cluster: Cluster): Promise<Item[]> {
  const { title, how: request } = experiment;
  try {
    const outcome = await experiment.run(cluster);
    if (outcome === undefined) return [];
    return [{ kind: 'behaviour', name: title, title, value: `"${outcome}"`, request }];
  } catch (error) {
    const where = `in the experiment on ${title}`;
    if (error instanceof EtcdError && error.kind !== 'refused') {
      const what = error.status === 'DEADLINE_EXCEEDED' ? 'it gave no answer' : error.message;
      throw new RetryableError(`${what}, ${where}`);
    }
    if (error instanceof EtcdError || error instanceof StepFailure)
      throw new StepFailure('unmet', `${error.message}, ${where}`);
    throw error;
  }
}
