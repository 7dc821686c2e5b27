// What probes say under an alarm.
import { alarm } from '../../requests/state.ts';
import { after, send, type Series } from './experiment.ts';
import { probe, type Probed } from './probes.ts';

const under = (type: string): Probed => ({
  state: `under a ${type} alarm`,
  how: `Raise a ${type} alarm`,
});
const [FULL, CORRUPT] = [under('NOSPACE'), under('CORRUPT')];

export const ALARMS: Series = {
  experiments: [
    after(
      (cluster) => send(cluster, 'Alarm', alarm('ACTIVATE', 'NOSPACE').body),
      probe(FULL, '/health', 503),
    ),
    probe(FULL, '/health?exclude=NOSPACE', 200),
    probe(FULL, '/readyz', 200),
    after(
      (cluster) => send(cluster, 'Alarm', alarm('ACTIVATE', 'CORRUPT').body),
      probe(CORRUPT, '/health?exclude=NOSPACE', 503),
    ),
    probe(CORRUPT, '/readyz', 503),
    probe(CORRUPT, '/livez', 200),
  ],
};
