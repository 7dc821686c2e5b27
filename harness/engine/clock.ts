import { availableParallelism, loadavg } from 'node:os';

const TICK_MS = 100;

/** Up to this many runnable processes a core, the machine keeps up well enough. */
const BEARABLE_LOAD = 3;
const MOST_SLOWDOWN = 4;

export interface Clock {
  elapsedMs: () => number;
  stop: () => void;
}

function machineLoad(): number {
  return (loadavg()[0] ?? 0) / availableParallelism();
}

/**
 * A clock that is not held against etcd when the machine is at fault. It counts ticks, so it stands
 * still while we are frozen, and it runs slow while the machine is overloaded.
 */
export function startClock(loadPerCore = machineLoad): Clock {
  let elapsedMs = 0;
  const timer = setInterval(() => {
    const overload = loadPerCore() / BEARABLE_LOAD;
    elapsedMs += TICK_MS / Math.min(Math.max(overload, 1), MOST_SLOWDOWN);
  }, TICK_MS).unref();
  return { elapsedMs: () => elapsedMs, stop: () => clearInterval(timer) };
}
