import { type Attempt, eventsOf, type RecordHeader } from './record.ts';

/** What the callers of a client went through in one phase of the plan, such as a hop. */
export interface Experience {
  phase: string;
  calls: number;
  errors: string[];
  /** From the first call that got no prompt success, to the next success. */
  longestOutageMs: number;
}

export function experiencesOf(
  header: RecordHeader,
  attempt: Attempt,
  client: string,
): Experience[] {
  const all = eventsOf(attempt, 'client-call').filter((it) => it.client === client);
  let since: number | undefined;
  const outages = all
    .filter((it) => it.op === 'create')
    .map(({ step, at, tookMs, error }) => {
      const ms = at - (since ??= at - tookMs);
      if (error === undefined) since = undefined;
      return { step, ms };
    });
  return header.plan.flatMap(({ title: phase, steps }) => {
    const isInPhase = ({ step }: { step: number }) => steps.some((it) => it.number === step);
    const calls = all.filter(isInPhase);
    const longestOutageMs = outages
      .filter(isInPhase)
      .reduce((most, it) => Math.max(most, it.ms), 0);
    const errors = calls.flatMap((it) => it.error ?? []);
    return calls.length > 0 ? { phase, calls: calls.length, errors, longestOutageMs } : [];
  });
}
