import pRetry from 'p-retry';

/** Waits for a condition that something outside this process will bring about. */
export const soon = <T>(check: () => T | Promise<T>) =>
  pRetry(check, { retries: 3000, factor: 1, minTimeout: 20 });
