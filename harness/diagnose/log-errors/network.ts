// Errors of the connections to a member, and the loss of service that follows from them.
import { NO_QUORUM, PEER_URL_UNREACHABLE } from '../problems.ts';
import { CONNECTED, type LogError, problem } from './log-error.ts';

const HAS_LEADER =
  /elected leader|changed leader from|became leader at term|published (local member|\{)|ready to serve client requests/;

export const NETWORK: LogError[] = [
  {
    bug: problem(
      'certificate-wrong-name',
      'A certificate does not name the address at which it is used',
      "A member's peer certificate must name the host of its peer URL, and the address that it calls from.",
      'Issue the certificate again with that address among its subject alternative names, and restart the member that presents it.',
    ),
    says: /x509: certificate is (valid for .*, not |not valid for any names)|doesn't contain any IP SANs|does not match any of DNSNames|relies on legacy Common Name/,
    summary: 'a connection failed, since a certificate does not name its address',
    endedBy: CONNECTED,
  },
  {
    bug: problem(
      'certificate-expired',
      'A certificate has expired, or a clock is wrong',
      "kubeadm's certificates, for one, last a year.",
      'Check the clocks, and each certificate with `openssl x509 -noout -dates -in FILE`. Renew those that have expired, and restart what uses them.',
    ),
    says: /certificate has expired or is not yet valid|tls: expired certificate/,
    summary: "a connection failed on a certificate's dates",
    endedBy: CONNECTED,
  },
  {
    bug: problem(
      'certificate-untrusted',
      'A certificate is not signed by the trusted authority, or not for this use',
      'Every member must trust the authority of every other. A peer certificate serves as both server and client.',
      'Give all members the same `--peer-trusted-ca-file`, and check each certificate with `openssl verify -CAfile CA FILE`. It needs both `serverAuth` and `clientAuth`.',
    ),
    says: /x509: certificate (signed by unknown authority|specifies an incompatible key usage)|tls: unknown certificate authority/,
    summary: 'a connection failed on an untrusted certificate',
    endedBy: CONNECTED,
  },
  {
    bug: problem(
      'tls-on-one-side',
      'One side speaks TLS, and the other does not',
      'Turning TLS on in the flags does not change the peer URLs in the member list.',
      'Make the schemes agree. Change a listed peer URL with `etcdctl member update ID --peer-urls=URL`.',
    ),
    says: /(peer|prober|cluster response).*(first record does not look like a TLS handshake|server gave HTTP response to HTTPS client|malformed HTTP response)|rejected connection.*first record does not look like a TLS handshake/,
    summary: 'connections fail between http:// and https://',
    times: 3,
    endedBy: CONNECTED,
  },
  {
    bug: PEER_URL_UNREACHABLE,
    says: /(peer|prober).*(lookup \S+.*no such host|no route to host)/,
    summary: "a peer's host cannot be found or reached",
    times: 3,
    endedBy: CONNECTED,
  },
  {
    bug: NO_QUORUM,
    says: /failed to publish local member|publish error: /,
    summary: 'the member has not found a quorum since it started, and serves no client',
    endedBy: HAS_LEADER,
    isConsequence: true,
  },
  {
    bug: NO_QUORUM,
    says: /is starting a new election|\/health (error|false); no leader/,
    summary: 'the member has no leader, and its elections fail',
    times: 10,
    endedBy: HAS_LEADER,
    isConsequence: true,
  },
  {
    bug: problem(
      'endpoint-unhealthy',
      'An endpoint fails the health check of etcdctl',
      'The member is down or has no quorum, or etcdctl has the wrong address or certificates for it.',
      'Stop no member. Run `check` with the same endpoints, which tells these causes apart.',
    ),
    says: /is unhealthy: failed to (commit proposal|connect)|Error: unhealthy cluster/,
    summary: 'etcdctl reports an unhealthy endpoint',
    isConsequence: true,
  },
  {
    bug: problem(
      'service-failed',
      'The service has ended, and the log does not say why',
      'A process that is killed, or that systemd gives up waiting for, logs no cause of its own.',
      'Look at the lines before this one and at `dmesg`, and then start the member again.',
    ),
    says: /etcd[\w@-]*\.service:? (Failed with result|[Mm]ain process exited, code=(exited, status=[1-9]|dumped|killed, status=9)|start operation timed out|failed)|Failed to start [Ee]tcd\b(?!")/,
    summary: 'systemd reports that etcd failed',
    isConsequence: true,
  },
];
