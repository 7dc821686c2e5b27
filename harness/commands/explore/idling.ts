import { cpus } from 'node:os';

const PERIOD_MS = 1000;

/** The part of one core that must have been free. */
const SPARE_CORE = 0.4;

/** A step that has lasted this many periods is waiting in vain, however busy that keeps etcd. */
const MOST_PERIODS = 5;

function idleMs(): number {
  return cpus().reduce((sum, { times }) => sum + times.idle, 0);
}

/**
 * Tells when a run has stayed at one step while the machine had time to spare. It then waits on
 * etcd's timers, and another can run beside it. Call `reset` at each step.
 */
export function watchForIdling(onIdle: () => void): { reset: () => void; stop: () => void } {
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => clearInterval(timer);
  // Nothing is timed before the first step: a run that is queued must keep the next from being drawn.
  const reset = (): void => {
    stop();
    let [before, periods] = [idleMs(), 0];
    timer = setInterval(() => {
      const now = idleMs();
      if (now - before > PERIOD_MS * SPARE_CORE || ++periods >= MOST_PERIODS) onIdle();
      before = now;
    }, PERIOD_MS);
  };
  return { reset, stop };
}
