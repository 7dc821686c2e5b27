// The time and the temporary space that a rehearsal is likely to take, from its plans.
import { availableParallelism } from 'node:os';
import { actionsOf } from '../../model/plan.ts';
import type { Job } from '../../runner/jobs.ts';
import { concurrencyOf } from '../../runner/queue.ts';
import { count, describeSize } from '../../util/wording.ts';

export interface Estimate {
  seconds: number;
  bytes: number;
}

/** Seconds of one core, as measured with an empty cluster. A start stands for all the steps around it. */
const COST = { start: 0.9, compare: 3 };
/** At etcd's own timing, a start is mostly a wait for elections and checks. */
const REAL_START_SECONDS = 3;
/** Each start and each checkpoint reads the whole database. */
const BYTES_A_SECOND = 50 * 2 ** 20;
/** etcd allocates two files of its write-ahead log ahead of need. */
const WAL_BYTES = 128_000_000;

/** `dataBytes` is the size of the data that the clusters are seeded with. */
export function estimateOf(
  jobs: Job[],
  { size, dataBytes = 0, atOnce }: { size: number; dataBytes?: number; atOnce?: number },
): Estimate {
  const { most } = concurrencyOf(atOnce);
  const costs = jobs.map(({ plan, scenario }) => {
    const times = (kind: string): number => actionsOf(plan).filter((it) => it.do === kind).length;
    const work =
      times('start') * (COST.start + dataBytes / BYTES_A_SECOND) + times('compare') * COST.compare;
    return {
      work,
      wait: scenario.cluster.timing === 'real' ? times('start') * REAL_START_SECONDS : 0,
    };
  });
  const sum = (of: (cost: (typeof costs)[number]) => number): number =>
    costs.reduce((all, it) => all + of(it), 0);
  const seconds = Math.max(
    sum((it) => it.work) / availableParallelism(),
    sum((it) => it.work + it.wait) / most,
    ...costs.map((it) => it.work + it.wait),
  );
  // One more member may join, or serve as the reference. A restore holds the data twice.
  const bytes = Math.min(most, jobs.length) * (size + 1) * (WAL_BYTES + 2 * dataBytes);
  return { seconds: Math.round(seconds), bytes };
}

export function describeEstimate({ seconds, bytes }: Estimate): string {
  const minutes = count(Math.max(1, Math.round(seconds / 60)), 'minute');
  return `about ${minutes} on this machine if it is idle, and up to ${describeSize(bytes)} of temporary space`;
}
