import pRetry from 'p-retry';
import { codeOf } from './errors.ts';

/** A lock that its holder has not refreshed for this long is taken to be a killed process's. */
export const LOCK_STALE_MS = 5000;
const POLL_MS = 100;

interface Waiting {
  /** It ends only the waiting. A free lock is still taken, since an interrupted run writes a report. */
  signal?: AbortSignal;
  /** Is called once, if another process holds the lock. */
  onWait?: () => void;
  /** After this long, it rejects with the code `ELOCKED`. */
  limitMs?: number;
}

/** Waits for the lock `PATH.lock`, and returns the function that releases it. */
export async function lock(
  path: string,
  { signal, onWait, limitMs = Infinity }: Waiting,
): Promise<() => Promise<void>> {
  const { default: lockfile } = await import('proper-lockfile');
  // A process that was suspended may lose its lock, and goes on without it.
  const options = { realpath: false, stale: LOCK_STALE_MS, update: 1000, onCompromised() {} };
  // The library's own retries cannot be aborted, and retry any error.
  const unlock = await pRetry(() => lockfile.lock(path, options), {
    retries: limitMs / POLL_MS,
    minTimeout: POLL_MS,
    factor: 1,
    shouldRetry({ error, attemptNumber }) {
      if (codeOf(error) !== 'ELOCKED') return false;
      signal?.throwIfAborted();
      if (attemptNumber === 1) onWait?.();
      return true;
    },
  });
  return () => unlock().catch(() => undefined);
}
