// What probes say under an alarm.
import { after, type Experiment, send, type Series } from './experiment.ts';
import { probe } from './probes.ts';

/** Raises the alarm, and then tries each path, which usually gives the status beside it. */
function under(alarm: string, usual: Record<string, number>): Experiment[] {
  const probed = { state: `under a ${alarm} alarm`, how: `Raise a ${alarm} alarm` };
  const raise = { action: 'ACTIVATE', memberID: 1, alarm };
  return Object.entries(usual).map(([path, status]) =>
    after((cluster) => send(cluster, 'Alarm', raise), probe(probed, path, status)),
  );
}

export const ALARMS: Series = {
  experiments: [
    ...under('NOSPACE', { '/health': 503, '/health?exclude=NOSPACE': 200, '/readyz': 200 }),
    ...under('CORRUPT', { '/health?exclude=NOSPACE': 503, '/readyz': 503, '/livez': 200 }),
  ],
};
