import type { Run } from '../model/results.ts';

export const EXIT = { asExpected: 0, unexpected: 1, error: 2, interrupted: 130 };

export function exitCodeOf({ cases, conclusion }: Run): number {
  if (cases.some((it) => it.result.outcome === 'error')) return EXIT.error;
  const isGood = conclusion?.good ?? cases.every((it) => it.result.asExpected);
  return isGood ? EXIT.asExpected : EXIT.unexpected;
}
