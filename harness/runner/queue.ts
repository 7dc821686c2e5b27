// Decides when each case starts. A case spends much of its time waiting on etcd's timers, so one that
// waits while the machine has time to spare lets another start beside it.
import { availableParallelism, cpus } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import PQueue from 'p-queue';

const PERIOD_MS = 500;

/** The machine has time to spare if this part of one core was idle in a period. */
const SPARE_CORE = 0.4;

export interface Concurrency {
  /** How many cases start at once. */
  working: number;
  /** How many may be under way, with those that only wait. */
  most: number;
}

/** `jobs` is the number that the user gave, if any, which is never exceeded. */
export function concurrencyOf(jobs?: number): Concurrency {
  const working = jobs ?? Math.min(availableParallelism() + 1, 8);
  return { working, most: jobs ?? 2 * working };
}

export interface Turn {
  /** The lowest goes first. */
  rank?: number;
  /** Called if the case gives up its place because it only waits. */
  onIdle?: () => void;
}

interface Holder {
  /** Whether it has begun a step in this period. */
  hasMoved: boolean;
  giveWay: () => void;
}

function idleMsOfMachine(): number {
  return cpus().reduce((sum, { times }) => sum + times.idle, 0);
}

export class CaseQueue {
  private readonly places: PQueue;
  private readonly limit: LimitFunction;
  private readonly holders = new Set<Holder>();
  private timer?: NodeJS.Timeout;

  constructor(
    { working, most }: Concurrency,
    private readonly idleMs = idleMsOfMachine,
  ) {
    this.places = new PQueue({ concurrency: working });
    this.limit = pLimit(most);
    this.places.on('active', () => (this.timer ??= this.watchForIdling()));
    this.places.on('idle', () => {
      clearInterval(this.timer);
      this.timer = undefined;
    });
  }

  /** Does the work in its turn. The work calls `onStep` at each step. */
  async run<T>(work: (onStep: () => void) => Promise<T>, { rank, onIdle }: Turn = {}): Promise<T> {
    const release = await this.takePlace(rank);
    const giveWay = (): void => {
      release();
      onIdle?.();
    };
    const holder = { hasMoved: true, giveWay };
    try {
      return await this.limit(() => {
        this.holders.add(holder);
        return work(() => (holder.hasMoved = true));
      });
    } finally {
      this.holders.delete(holder);
      release();
    }
  }

  /** Waits for a place, and returns the function that gives it up. */
  private takePlace(rank = 0): Promise<() => void> {
    return new Promise((admit) => {
      const hold = async (): Promise<void> => {
        await new Promise<void>((release) => admit(release));
        // Whoever has just finished may queue its next case before the place is given away.
        await setImmediate();
      };
      void this.places.add(hold, { priority: -rank });
    });
  }

  /** Only one case gives way in a period, since the next may use up all the spare time. */
  private watchForIdling(): NodeJS.Timeout {
    let before = this.idleMs();
    return setInterval(() => {
      const now = this.idleMs();
      const waiting = [...this.holders].find((it) => !it.hasMoved);
      if (waiting && now - before > PERIOD_MS * SPARE_CORE) {
        this.holders.delete(waiting);
        waiting.giveWay();
      }
      for (const it of this.holders) it.hasMoved = false;
      before = now;
    }, PERIOD_MS);
  }
}
