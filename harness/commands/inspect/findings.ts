import type { Bug } from '../../model/bug.ts';
import type { Evidence } from '../../model/evidence.ts';
import type { Match } from '../../model/verdict.ts';
import type { InspectionFinding } from './inspection.ts';

/** Offline there is no past, and nothing was tried that could fail. */
export function evidenceOf(known: Partial<Evidence>): Evidence {
  return { views: [], earlier: [], failures: [], logs: [], ...known };
}

export function findingOf(
  { id, ...about }: Bug,
  file: string,
  { kind, summary, facts, logs }: Match,
): InspectionFinding {
  const lines = logs.map(({ number, text }) => ({ line: number, text }));
  return { signature: id, file, kind, summary, facts, logs: lines, ...about };
}
