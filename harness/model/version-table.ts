// What differs between etcd versions. A new minor version is added here, and nowhere else.
import satisfies from 'semver/functions/satisfies.js';
import { ReproError } from '../util/errors.ts';
import { unique } from '../util/lists.ts';
import {
  finalReleaseOf,
  type Minor,
  minorOf,
  minorsBetween,
  parseLatest,
  parseVersion,
  type Version,
  whyNotAVersion,
} from './version.ts';

/** `upgradeFrom` is the oldest release from which etcd's upgrade guide allows the hop to it. */
export const MINORS: Record<Minor, { latest: Version; upgradeFrom?: Version }> = {
  '3.1': { latest: '3.1.20' },
  '3.2': { latest: '3.2.32' },
  '3.3': { latest: '3.3.27' },
  '3.4': { latest: '3.4.45' },
  '3.5': { latest: '3.5.37' },
  '3.6': { latest: '3.6.18', upgradeFrom: '3.5.32' },
  '3.7': { latest: '3.7.5', upgradeFrom: '3.6.11' },
};

/** The releases that have each feature that the harness depends on. */
const FEATURES = {
  v2Api: '<3.6',
  leaseTimeToLive: '>=3.1',
  /** Earlier ones are built with a Go that has no SOCKS5. So are some builds of 3.2. */
  proxy: '>=3.2',
  moveLeader: '>=3.3',
  hashKv: '>=3.3',
  leaseList: '>=3.3',
  learners: '>=3.4',
  jsonLogs: '>=3.4',
  /** A learner tells its hash on its peer port only. */
  peerHashKv: '>=3.4.4',
  etcdutl: '>=3.5',
  bumpRevision: '~3.4.28 || >=3.5.10',
  /** Before, only a write to a key saves the index of the last entry that the store has. */
  savesIndexAlways: '>=3.5',
  jsonLogsByDefault: '>=3.5',
  v3HealthCheck: '>=3.5',
  confState: '>=3.5',
  authStatus: '>=3.5',
  /** A new term makes the leader decide the cluster version at once, not within 4 s. */
  versionCheckOnNewTerm: '>=3.5',
  /** 3.6 can mark its data as written by one of these, and by no older one. */
  storageVersion: '>=3.5',
  downgradeStatus: '>=3.5',
  /** 3.5 has the call too, but never answers it. */
  downgrade: '>=3.6',
  /** With a flag, these start on the data of 3.5. Upstream's guide asks for this patch or later. */
  runsOnNextMinor: '~3.4.32',

  // What upstream publishes.
  linuxArmArchive: '>=3.2',
  checksums: '>=3.4.2',
  goModules: '>=3.5',
  macArmArchive: '>=3.5.5',
  /** The others were built with Go 1.10 or older, whose programs crash on macOS 12 and later. */
  macArchive: '~3.2.30 || >=3.3.14',
  /** The arm64 image has a tag of its own. From 3.5, one tag serves every processor. */
  armImageTag: '>=3.2.1 <3.2.31 || >=3.2.32 <3.5',
};
export type Feature = keyof typeof FEATURES;

/** The flags that every release from 3.1 on has. */
const LASTING_FLAGS = `config-file cors name data-dir wal-dir listen-peer-urls listen-client-urls
  max-wals snapshot-count heartbeat-interval election-timeout quota-backend-bytes
  initial-advertise-peer-urls advertise-client-urls discovery-fallback discovery-srv initial-cluster
  initial-cluster-token initial-cluster-state strict-reconfig-check cert-file key-file
  client-cert-auth trusted-ca-file auto-tls peer-cert-file peer-key-file peer-client-cert-auth
  peer-trusted-ca-file peer-auto-tls force-new-cluster auto-compaction-retention enable-pprof
  metrics`.split(/\s+/);

/** The flags that need no value, each with or without `experimental-` before it. */
const SWITCHES = `auto-tls client-cert-auth compact-hash-check-enabled debug
  discovery-insecure-skip-tls-verify discovery-insecure-transport enable-distributed-tracing
  enable-grpc-gateway enable-lease-checkpoint enable-lease-checkpoint-persist enable-log-rotation
  enable-pprof enable-v2 force-new-cluster initial-corrupt-check initial-election-tick-advance
  memory-mlock next-cluster-version-compatible peer-auto-tls peer-client-cert-auth
  peer-skip-client-san-verification pre-vote socket-reuse-address socket-reuse-port
  stop-grpc-service-on-defrag strict-reconfig-check txn-mode-write-with-shared-buffer
  unsafe-no-fsync`.split(/\s+/);

/**
 * The releases that take each other flag, or `flag=value`. A flag that is not listed counts as in
 * every release, or if it is experimental as in none.
 */
const FLAGS: Record<string, string> = {
  '<3.4': 'ca-file peer-ca-file',
  '<3.5': 'debug log-output log-package-levels',
  '<3.6': `proxy proxy-failure-wait proxy-refresh-interval proxy-dial-timeout proxy-write-timeout
    proxy-read-timeout`,
  '<3.7': 'discovery discovery-proxy',
  '~3.1.14 || ~3.2.19 || >=3.3.4': 'initial-election-tick-advance',
  '>=3.2': 'auth-token',
  '~3.2.22 || >=3.3.7': 'cipher-suites',
  '~3.2.28 || >=3.3.16 <3.7': 'experimental-peer-skip-client-san-verification',
  '>=3.2.10':
    'grpc-keepalive-min-time grpc-keepalive-interval grpc-keepalive-timeout max-request-bytes',
  '<3.8': 'max-snapshots',
  '>=3.2 <3.6': 'enable-v2',
  '>=3.3': `auto-compaction-mode max-txn-ops listen-metrics-urls client-crl-file peer-crl-file
    peer-cert-allowed-cn`,
  '>=3.3 <3.6': 'experimental-enable-v2v3',
  '>=3.3 <3.7': 'experimental-initial-corrupt-check experimental-corrupt-check-time',
  '3.4': 'experimental-backend-bbolt-freelist-type logger=capnslog',
  '>=3.4.10': 'unsafe-no-fsync',
  '~3.4.31': 'next-cluster-version-compatible',
  '~3.3.23 || >=3.4.10': 'auth-token-ttl',
  '>=3.4': `pre-vote backend-batch-interval backend-batch-limit bcrypt-cost logger log-level
    log-outputs discovery-srv-name client-cert-allowed-hostname peer-cert-allowed-hostname
    host-whitelist enable-grpc-gateway`,
  '>=3.4 <3.7': 'experimental-compaction-batch-limit experimental-enable-lease-checkpoint',
  '>=3.4.11 <3.7': 'experimental-watch-progress-notify-interval',
  '>=3.4.16 <3.7': 'experimental-warning-apply-duration',
  '~3.4.20 || >=3.5.5': 'max-concurrent-streams',
  '~3.4.25 || >=3.5.8': 'listen-client-http-urls tls-min-version tls-max-version',
  '~3.4.20 || >=3.5.2 <3.7': 'experimental-enable-lease-checkpoint-persist',
  '3.5': 'v2-deprecation=not-yet',
  '>=3.5': `backend-bbolt-freelist-type raft-read-timeout raft-write-timeout socket-reuse-port
    socket-reuse-address client-cert-file client-key-file peer-client-cert-file peer-client-key-file
    enable-log-rotation log-rotation-config-json self-signed-cert-validity`,
  '>=3.5 <3.8': 'v2-deprecation',
  '~3.5.32 || >=3.6.13': 'v2-deprecation=write-only-skip-check',
  '>=3.5 <3.7': `experimental-bootstrap-defrag-threshold-megabytes experimental-downgrade-check-time
    experimental-memory-mlock experimental-txn-mode-write-with-shared-buffer
    experimental-enable-distributed-tracing experimental-distributed-tracing-address
    experimental-distributed-tracing-instance-id
    experimental-distributed-tracing-service-name`,
  '>=3.5.11 <3.7': 'experimental-distributed-tracing-sampling-rate',
  '>=3.5.16 <3.7': 'experimental-compaction-sleep-interval',
  '>=3.5.5 <3.7': 'experimental-compact-hash-check-enabled experimental-compact-hash-check-time',
  '>=3.5.14 <3.7': 'experimental-snapshot-catchup-entries experimental-stop-grpc-service-on-defrag',
  '3.6': 'experimental-warning-unary-request-duration',
  '>=3.6': `feature-gates max-learners log-format bootstrap-defrag-threshold-megabytes
    compact-hash-check-time compaction-batch-limit compaction-sleep-interval corrupt-check-time
    downgrade-check-time memory-mlock peer-skip-client-san-verification snapshot-catchup-entries
    warning-apply-duration warning-unary-request-duration watch-progress-notify-interval
    enable-distributed-tracing distributed-tracing-address distributed-tracing-instance-id
    distributed-tracing-sampling-rate distributed-tracing-service-name discovery-token
    discovery-endpoints discovery-dial-timeout discovery-request-timeout discovery-keepalive-time
    discovery-keepalive-timeout discovery-insecure-transport discovery-insecure-skip-tls-verify
    discovery-cert discovery-key discovery-cacert discovery-user discovery-password`,
  '>=3.7': 'feature-gates=FastLeaseKeepAlive feature-gates=PriorityRequest',
};

export const FLAG_RANGES = new Map(
  Object.entries(FLAGS).flatMap(([range, flags]) => flags.split(/\s+/).map((it) => [it, range])),
);

/** The feature gate that took the place of each of these experimental flags. */
export const GATE_OF_FLAG: Record<string, string> = {
  'experimental-initial-corrupt-check': 'InitialCorruptCheck',
  'experimental-compact-hash-check-enabled': 'CompactHashCheck',
  'experimental-enable-lease-checkpoint': 'LeaseCheckpoint',
  'experimental-enable-lease-checkpoint-persist': 'LeaseCheckpointPersist',
  'experimental-stop-grpc-service-on-defrag': 'StopGRPCServiceOnDefrag',
  'experimental-txn-mode-write-with-shared-buffer': 'TxnModeWriteWithSharedBuffer',
};

export const LATEST = Object.values(MINORS).map((it) => it.latest);

export function latestOf(minor: Minor): Version {
  const latest = MINORS[minor]?.latest;
  if (latest) return latest;
  const known = Object.keys(MINORS);
  throw new ReproError(
    `this tool knows no release of ${minor}, only of ${known[0] ?? ''} to ${known.at(-1) ?? ''}: name an exact one`,
  );
}

/** Every known release of a minor version, oldest first. */
export function patchesOf(minor: Minor): Version[] {
  const last = Number(latestOf(minor).split('.')[2]);
  return Array.from({ length: last + 1 }, (_, patch) => `${minor}.${patch}`);
}

/** `3.6.x` is the bundled latest patch here. */
export function releaseNamed(text: string): Version {
  const minor = parseLatest(text);
  const version = minor ? latestOf(minor) : parseVersion(text);
  if (!version) throw new ReproError(whyNotAVersion(text));
  return version;
}

/** Routes and searches ask the same few questions very often, and semver is slow. */
const ANSWERS = new Map<string, boolean>();

/** A release candidate counts as its release. */
export function isIn(version: Version, range: string): boolean {
  const key = `${version} ${range}`;
  const answer = ANSWERS.get(key) ?? satisfies(finalReleaseOf(version), range);
  ANSWERS.set(key, answer);
  return answer;
}

export function has(version: Version, feature: Feature): boolean {
  return isIn(version, FEATURES[feature]);
}

export function takesFlag(version: Version, flag: string): boolean {
  const range = FLAG_RANGES.get(flag);
  return range ? isIn(version, range) : !/^experimental-[^=]*$/.test(flag);
}

/** A flag's stable name if the release takes that, and else its experimental one. */
export function spellingIn(version: Version, flag: string): string {
  return takesFlag(version, flag) ? flag : `experimental-${flag}`;
}

/** Whether any release of etcd has this flag. */
export function isKnownFlag(flag: string): boolean {
  return LASTING_FLAGS.includes(flag) || (FLAG_RANGES.has(flag) && !flag.includes('='));
}

/** Whether this is a known flag that must be followed by a value. */
export function takesValue(flag: string): boolean {
  return isKnownFlag(flag) && !SWITCHES.includes(flag.replace(/^experimental-/, ''));
}

/** For a reader: `3.4 or later`. */
export function versionsWith(feature: Feature): string {
  return FEATURES[feature]
    .replace(/^~(\S+) \|\| /, '$1 or ')
    .replace(/>=(.*)/, '$1 or later')
    .replace(/^</, 'older than ');
}

/** The storage version that goes with a cluster version. */
export function storageVersionFor(cluster: Minor): Minor {
  return has(`${cluster}.0`, 'storageVersion') ? cluster : FEATURES.storageVersion.slice(2);
}

/** One warning for each minor version that lies past the end of this table. */
export function unknownMinorWarnings(versions: Version[]): string[] {
  const newest = Object.keys(MINORS).at(-1) ?? '';
  return unique(versions.map(minorOf))
    .filter((minor) => minorsBetween(newest, minor) > 0)
    .map(
      (minor) =>
        `This tool knows etcd up to ${newest}. It assumes that ${minor} has the same flags, calls and log lines.`,
    );
}
