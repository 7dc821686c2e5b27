import { describeFailure } from '../../../model/failure.ts';
import type { EventOf, RecordEvent } from '../../../model/record.ts';
import { duration } from '../../../util/wording.ts';

const ENDINGS: Record<EventOf<'member-ended'>['how'], string> = {
  stopped: 'was stopped',
  killed: 'was killed',
  removed: 'was removed',
  abandoned: 'stalled while joining, and was given up',
  refused: 'did not start',
  exited: 'exited by itself',
};

/** A sentence for each event that a reader cares about. */
export function describeEvent(event: RecordEvent): string | undefined {
  switch (event.type) {
    case 'member-started':
      return `${event.member} started on ${event.version}${event.unreachable ? ', out of reach of its peers' : ''}.`;
    case 'member-ended':
      return `${event.member} ${ENDINGS[event.how]}${exitStatus(event)}.${event.crash ? ` It crashed as it ended: ${event.crash.message ?? ''}` : ''}`;
    case 'snapshot-received':
      return `${event.from} sent ${event.member} a snapshot of its database.`;
    case 'failure':
      return describeFailure(event);
    case 'refusal':
      return `Refused, as expected: ${event.text}`;
    case 'shortcut':
      return `Shortcut, for speed: ${event.text}`;
    case 'note':
      return event.text;
    case 'traffic':
      return describeTraffic(event);
    default:
      return undefined;
  }
}

function exitStatus({ how, code, signal }: EventOf<'member-ended'>): string {
  if (how !== 'exited') return '';
  if (code !== undefined) return `, with status ${code}`;
  return signal ? `, on ${signal}` : '';
}

function describeTraffic(traffic: EventOf<'traffic'>): string {
  return [
    `Background traffic: ${traffic.acknowledged} writes acknowledged`,
    `longest write outage ${duration(traffic.longestOutageMs)}`,
    `the watch missed ${traffic.watchMissed}`,
    `the lease ${traffic.leaseSurvived ? 'survived' : 'was lost'}.`,
  ].join('; ');
}
