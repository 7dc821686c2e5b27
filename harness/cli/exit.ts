import { isAsExpected, type Run } from '../model/results.ts';

export const EXIT = { asExpected: 0, unexpected: 1, error: 2, interrupted: 130 };

export function exitCodeOf(run: Run): number {
  if (run.cases.some((it) => it.result.outcome === 'error')) return EXIT.error;
  return isAsExpected(run) ? EXIT.asExpected : EXIT.unexpected;
}
