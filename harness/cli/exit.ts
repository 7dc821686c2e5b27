import type { Run } from '../model/results.ts';

export const EXIT = { asExpected: 0, unexpected: 1, error: 2, interrupted: 130 };

export function exitCodeOf({ cases }: Run): number {
  if (cases.some((it) => it.result.outcome === 'error')) return EXIT.error;
  return cases.every((it) => it.result.asExpected) ? EXIT.asExpected : EXIT.unexpected;
}
