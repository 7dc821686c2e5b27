// The everyday errors that a log can show, each with its cause and its remedy. The patterns are
// etcd's own words, from the text logs of 3.4 and earlier and the JSON logs of later releases.
import type { KnownBug } from '../checks/known-bug.ts';
import { alarmListBreaksRestart } from '../checks/signatures/alarm-list-breaks-restart.ts';
import { deniedWriteBreaksRestart } from '../checks/signatures/denied-write-breaks-restart.ts';
import type { Bug } from '../model/bug.ts';
import {
  CLUSTER_ID_MISMATCH,
  DIVERGED,
  MEMBER_SILENT,
  NO_QUORUM,
  PEER_URL_UNREACHABLE,
  REPLACE,
} from './problems.ts';

export interface LogError {
  bug: Bug;
  says: RegExp;
  /** What such a line means. It follows "In FILE,". */
  summary: string;
  /** A later line that shows the error to be over. By default, that the member serves clients. */
  endedBy?: RegExp;
  /** How often the line must come to be more than a moment's trouble. */
  times?: number;
  /** The line is innocent if the same start also logs this. */
  unlessWith?: RegExp;
  /** Other errors lead to this one, so it is told only where none of them is found. */
  isConsequence?: boolean;
  /** Known bugs that end in the same words. */
  suspects?: KnownBug[];
  /** If the line may be harmless, why it is still worth a question, and what would settle that. */
  doubt?: { why: string; bring: string };
}

export const SERVING =
  /ready to serve client requests|serving (insecure )?client (traffic|requests)/;
const NEW_DATA = /\bstarting (local )?member|finished applying incoming snapshot|applied snapshot/;
const CONNECTED = /became active/;
const HAS_LEADER =
  /elected leader|changed leader from|became leader at term|published (local member|\{)|ready to serve client requests/;
const REMOVED =
  /has been permanently removed from the cluster|data-dir used by this member must be removed/;

const REPLACE_OR_RESTORE = [
  `If the other members have a quorum, keep a copy of this member's data. Then ${REPLACE}.`,
  'If they have none, or it is the only member, restore a backup.',
];

function problem(id: string, title: string, explanation: string, ...workarounds: string[]): Bug {
  return { id, title, explanation, workarounds };
}

const MEMBER_REMOVED = problem(
  'member-removed',
  'The member was removed from its cluster, and its data cannot be used again',
  'A removed ID never comes back. etcd logs this only as a warning, and then stops.',
  'To bring the node back, empty its data directory, add it with `etcdctl member add`, and start it with `--initial-cluster-state=existing`.',
);

const DB_DAMAGED = problem(
  'db-damaged',
  'The database file is damaged',
  'A failing disk does this, as does a loss of power on storage that does not honour fsync.',
  ...REPLACE_OR_RESTORE,
);

const MEMBERSHIP: LogError[] = [
  {
    bug: MEMBER_REMOVED,
    says: REMOVED,
    summary: 'a member that has been removed was started again',
    // That is how every member ends that is removed on purpose.
    unlessWith: SERVING,
  },
  {
    bug: MEMBER_REMOVED,
    says: REMOVED,
    summary: 'the member was removed while it ran',
    doubt: {
      why: 'The member was removed while it ran, and has stopped for good. If nobody meant that, empty its data directory and add it again.',
      bring: 'the output of `etcdctl member list`',
    },
  },
  {
    bug: CLUSTER_ID_MISMATCH,
    says: /cluster ID mismatch/,
    summary: 'a peer has another cluster ID',
    endedBy: CONNECTED,
  },
  {
    bug: problem(
      'initial-cluster-differs',
      "A new member's --initial-cluster differs from the cluster's member list",
      'A joining member must name every listed member with its exact peer URL, itself and any that never started included.',
      'Compare it with `etcdctl member list`. Add the member first if it is not listed, and remove entries that should not be there. Then use the `ETCD_INITIAL_CLUSTER` that `etcdctl member add` prints.',
    ),
    says: /member count is unequal|error validating peerURLs|PeerURLs: no match found/,
    summary: 'the member could not join, since --initial-cluster is not the member list',
  },
  {
    bug: problem(
      'initial-cluster-lacks-member',
      "--initial-cluster does not have the member's own name and peer URL",
      'The entry for `--name` in `--initial-cluster` must equal `--initial-advertise-peer-urls`, and no two entries may share a URL.',
      'Make `--name`, `--initial-advertise-peer-urls` and `--initial-cluster` agree.',
    ),
    says: /couldn't find local name|--initial-cluster (has|must include) |--initial-advertise-peer-urls has |to match --initial-cluster=|has duplicate url|member exists with identical ID/,
    summary: "the member's own flags contradict each other",
  },
  {
    bug: problem(
      'no-cluster-to-join',
      'A member with no data found no running cluster to join',
      'With `--initial-cluster-state=existing`, it must reach another member at a peer URL of `--initial-cluster`.',
      'See that the other members run, and that their peer URLs and certificates work from this host. If this member should have had data, check `--data-dir` and its mount first.',
    ),
    says: /cannot fetch cluster info from peer urls/,
    summary: 'no other member answered the joining one',
  },
  {
    bug: problem(
      'version-incompatible',
      "The member's release is too far from the cluster's version",
      'A member may run the minor version of the cluster, or the next one.',
      'Start it on the release that the other members run, and then upgrade one minor version at a time.',
    ),
    says: /incompatible with current running cluster|server version incompatib|(local|remote) version is too low/,
    summary: 'the member and its peers refuse each other for their versions',
    endedBy: CONNECTED,
  },
  {
    bug: problem(
      'discovery-failed',
      'Discovery did not give the member a cluster',
      'A discovery token serves one bootstrap of one cluster, and DNS discovery needs an SRV record for each member.',
      'If the member has run before, find its data directory. Otherwise use a new token, correct the SRV records, or list the members in `--initial-cluster`.',
    ),
    says: /discovery: (cluster is full|found duplicate|bad discovery|size key|invalid (peer )?URL|token not found|too many retries)|discovery token was already used|has (previously |been )registered with discovery|duplicated name has|in SRV records|error querying DNS SRV/,
    summary: 'discovery failed',
  },
];

const STORAGE: LogError[] = [
  {
    bug: problem(
      'db-behind-snapshot',
      'The database is missing, or is older than the last raft snapshot',
      'The log before that snapshot is gone, so the member cannot catch up by itself. A disk that lost writes in a crash does this, as does deleting or replacing the `db` file alone.',
      ...REPLACE_OR_RESTORE,
    ),
    says: /failed to find database snapshot file|failed to recover v3 backend from snapshot|recovering backend from snapshot error|database file \(.*\) (of the backend is missing|does not match with snapshot)/,
    summary: 'the member cannot start, since its database is behind its raft snapshot',
    suspects: [alarmListBreaksRestart, deniedWriteBreaksRestart],
  },
  {
    bug: problem(
      'wal-damaged',
      'The write-ahead log or a raft snapshot is damaged or incomplete',
      'A crash on a disk that does not honour fsync does this, as does deleting files under `member/`.',
      ...REPLACE_OR_RESTORE,
    ),
    says: /(wal|walpb|snap): crc mismatch|wal: (file not found|file sequence numbers|snapshot not found|snapshot mismatch|slice bounds out of range|conflicting metadata)|max entry size limit exceeded|unexpected block type|cannot be repaired|failed to repair WAL|state\.commit \d+ is out of range/,
    summary: 'the member cannot read its raft log',
  },
  {
    bug: DB_DAMAGED,
    says: /invalid database|checksum error|freepages: failed to get all reachable pages|invalid freelist page|file size too small|failed to unmarshal mvccpb/,
    summary: 'the member cannot read its database',
  },
  {
    bug: DB_DAMAGED,
    says: /page \d+ already freed|invalid page type|Page expected to be|failed to find revision pair|range cannot find rev|signal SIGBUS/,
    summary: 'the member cannot read a part of its database',
    // The member serves again until it next meets the damaged page.
    endedBy: NEW_DATA,
  },
  {
    bug: DIVERGED,
    says: /found data inconsistency with peers|found different hash values from remote peer|mismatched hashes|found hash mismatch|compaction hash mismatch|same compact revision then hashes must match/,
    summary: "etcd's own check found that members' hashes differ",
    // A member that has diverged still serves. It takes a check that passes, or new data.
    endedBy: new RegExp(
      `corruption checking passed|successfully checked hash on whole cluster|${NEW_DATA.source}`,
    ),
  },
  {
    bug: problem(
      'disk-full',
      "The member's disk is full",
      'etcd stops when it cannot write its log or its database. This is the file system, and not the quota.',
      'Free or add space without deleting anything under `member/`, and start the member again.',
    ),
    says: /no space left on device|disk quota exceeded/,
    summary: 'a write failed for want of space',
  },
  {
    bug: problem(
      'disk-failing',
      "The member's disk is read-only, or gives errors",
      'The kernel remounts a file system read-only after errors, and a volume may also be mounted that way.',
      `Look at \`dmesg\` and at the mount. If the disk has failed, change it, and then ${REPLACE}.`,
    ),
    says: /read-only file system|input\/output error/,
    summary: 'the disk refused a read or a write',
  },
  {
    bug: problem(
      'data-dir-in-use',
      'Another process holds the data directory',
      'An earlier etcd is still running, or two services use one directory.',
      'Find the process with `fuser -v DATA_DIR/member/snap/db`, and stop it.',
    ),
    // `failed to lock file` is harmless: the purge of old WAL files has met one that is still in use.
    says: /^(?!.*failed to lock file).*file already locked|db file is flocked by another process|another etcd process is using/,
    summary: 'the member waits for a lock on its data',
  },
];

const HOST: LogError[] = [
  {
    bug: problem(
      'permission-denied',
      'etcd may not read or write one of its files',
      'After a restore or a copy as root, the files often belong to root and not to the user that etcd runs as.',
      'Give the path in the message to that user with `chown -R`. With SELinux, check its label too.',
    ),
    says: /(open|mkdir|stat|rename|chmod|remove) \S+( \S+)?: permission denied/,
    summary: 'the system denied etcd a file',
  },
  {
    bug: problem(
      'file-missing',
      'A certificate, key or config file is missing or unusable',
      'etcd reads these at its start, and a key must be the one that its certificate was made for.',
      'Check the path in the message, and that it is mounted where etcd runs.',
    ),
    says: /open \S+\.(crt|pem|key|cert?|ya?ml|conf): no such file|private key does not match public key|failed to find any PEM data|KeyFile and CertFile must both be present|cannot listen on TLS|TLS key\/cert .* must be provided/,
    summary: 'the member cannot load a file that its flags name',
  },
  {
    bug: problem(
      'address-in-use',
      'Another process listens on the port',
      'Often it is an earlier etcd, or one that a package started as a service.',
      'Find it with `ss -ltnp`, and stop it or choose another port.',
    ),
    says: /bind: address already in use/,
    summary: 'the member cannot listen on its port',
  },
  {
    bug: problem(
      'address-not-local',
      'A listen URL is not an IP address of this host',
      "The host's address may have changed. A host name or a public address belongs only in the URLs that are advertised.",
      'Correct `--listen-peer-urls` and `--listen-client-urls`. If the peer URL changes, also run `etcdctl member update`.',
    ),
    says: /bind: cannot assign requested address|expected IP in URL for binding/,
    summary: 'the member cannot listen at its address',
  },
  {
    bug: problem(
      'too-many-open-files',
      'etcd has run out of file descriptors',
      'Each client connection takes one.',
      'Raise the limit, as with `LimitNOFILE=65536` in the unit, and look for a client that leaks connections.',
    ),
    says: /too many open files|file descriptor limit.* too low/,
    summary: 'the member reached its limit of open files',
  },
  {
    bug: problem(
      'out-of-memory',
      'etcd ran out of memory',
      'Large ranges, many watchers and a large database all take memory.',
      'Raise the memory limit, and start the member again. Then look for large requests, and compact and defragment.',
    ),
    says: /runtime: out of memory|cannot allocate memory|Killed process \d+ \(etcd|etcd[\w@-]*\.service: .*(oom-kill|OOM killer)/,
    summary: 'the member was ended for want of memory',
  },
  {
    bug: problem(
      'unsupported-architecture',
      'etcd refuses to run on this processor',
      'Releases before 3.5 count arm64 as unsupported, for one.',
      'Set `ETCD_UNSUPPORTED_ARCH` to the name in the message, or use a later release.',
    ),
    // 3.5 logs its refusal in the same words as its consent, and only the level tells them apart.
    says: /unsupported platform without ETCD_UNSUPPORTED_ARCH|Refusing to run etcd on unsupported arch|"level": ?"error".*running etcd on unsupported arch/,
    summary: 'the member refused to start',
  },
  {
    bug: {
      id: 'flag-and-variable',
      title: 'etcd does not start, since a setting is given both as a flag and as a variable',
      workarounds: ['Keep one of the two.'],
    },
    says: /conflicting environment variable/,
    summary: 'etcd names a setting that it got twice',
  },
  {
    bug: problem(
      'settings-conflict',
      'etcd does not start, since its settings do not fit together',
      'It checks them before it touches any data.',
      'Change the flag that the message names.',
    ),
    says: /--advertise-client-urls is required|should be at least as 5 times|multiple discovery or bootstrap flags|unknown auto-compaction-mode|unexpected clusterState|URL (scheme must be|address does not have the form|must not contain a path)|unexpected error setting up [\w-]+-urls|is not a valid flag|cannot set --\S+ and --\S+ at the same time|cannot specify both flags|unrecognized feature gate|--logger=capnslog is removed|error parsing CompactionRetention|cipher suites cannot be configured/,
    summary: 'etcd refused its settings',
  },
];

const NETWORK: LogError[] = [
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

const METRICS = "the members' metrics, or the log of a quieter time";

const STRAIN: LogError[] = [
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

export const LOG_ERRORS = [...MEMBERSHIP, ...STORAGE, ...HOST, ...NETWORK, ...STRAIN];
