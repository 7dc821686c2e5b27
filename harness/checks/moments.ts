import type { Evidence, LogLine } from '../model/evidence.ts';
import { Failure } from '../model/failure.ts';
import type { Checkpoint, Observation } from '../model/observation.ts';
import { type Attempt, eventsOf } from '../model/record.ts';
import { violationsOf } from './invariants.ts';

export interface Moment {
  step: number;
  checkpoint: Checkpoint;
  evidence: Evidence;
}

/** The evidence at each checkpoint of an attempt. */
export function momentsOf(attempt: Attempt): Moment[] {
  const observations = eventsOf(attempt, 'observation');
  return observations.flatMap((observation, index) => {
    const { step, checkpoint, roster, views } = observation;
    if (!checkpoint) return [];
    const failures = checkpoint === 'failure' ? failuresOf(attempt) : violationsOf(observation);
    const [earlier, logs] = [observations.slice(0, index), logsAt(attempt, observation)];
    return { step, checkpoint, evidence: { roster, views, earlier, failures, logs } };
  });
}

function failuresOf(attempt: Attempt): Failure[] {
  return eventsOf(attempt, 'failure').map((event) => Failure.parse(event));
}

/** A restart replays old entries and logs them again, so only the latest start is looked at. */
function logsAt(attempt: Attempt, { step, checkpoint, roster, logLines }: Observation): LogLine[] {
  const starts = eventsOf(attempt, 'member-started').filter((it) => it.step <= step);
  return roster.flatMap(({ member }) => {
    const first = starts.findLast((it) => it.member === member)?.firstLogLine ?? 1;
    // A member may still have been dying when a failure was observed.
    const last = checkpoint === 'failure' ? undefined : (logLines[member] ?? 0);
    const lines = attempt.logs[member]?.slice(first - 1, last) ?? [];
    return lines.map((text, index) => ({ member, number: first + index, text }));
  });
}
