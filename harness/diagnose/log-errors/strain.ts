// Lines that a sound cluster may log too, and which therefore only raise a question.
import { MEMBER_SILENT } from '../problems.ts';
import { CONNECTED, type LogError } from './log-error.ts';

const METRICS = "the members' metrics, or the log of a quieter time";

export const STRAIN: LogError[] = [
  {
    bug: { id: 'slow-disk', title: 'The disk or the processor is too slow for etcd' },
    says: /slow fdatasync|sync duration of|failed to send out heartbeat on time/,
    summary: 'the member is overloaded',
    times: 10,
    doubt: {
      why: 'Writes or heartbeats were often late, which causes elections. Give etcd a fast disk of its own, and enough CPU.',
      bring: METRICS,
    },
  },
  {
    bug: { id: 'clock-drift', title: "The members' clocks differ" },
    says: /high clock drift|clock difference against peer/,
    summary: 'the clocks differ',
    doubt: {
      why: "A peer's clock differed by over a second, which can make certificates and tokens fail. Run NTP on every host.",
      bring: 'the time of each host',
    },
  },
  {
    bug: { id: 'certificate-refused', title: 'The other side refuses a certificate' },
    says: /remote error: tls: bad certificate|client didn't provide a certificate/,
    summary: 'connections fail on a certificate',
    times: 3,
    endedBy: CONNECTED,
    isConsequence: true,
    doubt: {
      why: 'A peer or a client keeps failing the TLS handshake, and only its own log says why.',
      bring: 'the log of the program at that address',
    },
  },
  {
    bug: MEMBER_SILENT,
    says: /prober detected unhealthy status|health check for peer \w+ could not connect/,
    summary: 'a peer does not answer',
    times: 3,
    endedBy: /became active|removed (remote )?peer/,
    isConsequence: true,
    doubt: {
      why: 'At the end of the log, a peer still does not answer.',
      bring: 'the log of that peer',
    },
  },
];
