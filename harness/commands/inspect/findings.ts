import type { Bug } from '../../model/bug.ts';
import type { Evidence } from '../../model/evidence.ts';
import type { InspectionFinding } from '../../model/inspection.ts';
import type { Sighting } from '../../model/verdict.ts';

/** Offline there is no past, and nothing was tried that could fail. */
export function evidenceOf(known: Partial<Evidence>): Evidence {
  return { views: [], earlier: [], failures: [], logs: [], ...known };
}

export function findingOf(
  { id, ...about }: Bug,
  file: string,
  { kind, summary, facts, logs }: Sighting,
): InspectionFinding {
  const lines = logs.map(({ number, text }) => ({ line: number, text }));
  return { signature: id, file, kind, summary, facts, logs: lines, ...about };
}
