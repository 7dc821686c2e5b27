import satisfies from 'semver/functions/satisfies.js';
import type { Version } from '../../../model/version.ts';
import type { Setting } from './config.ts';

/**
 * The releases that take each flag, or `flag=value`. One that is not listed is in every release,
 * or if it is experimental in none. Where the patch release that brought a flag is not known, the
 * range errs on the early side.
 */
const RELEASES: Record<string, string> = {
  '<3.4': 'ca-file peer-ca-file',
  '<3.5': 'debug log-output log-package-levels',
  '<3.6': `proxy proxy-failure-wait proxy-refresh-interval proxy-dial-timeout proxy-write-timeout
    proxy-read-timeout`,
  '<3.7': 'discovery discovery-proxy',
  '>=3.2':
    'grpc-keepalive-min-time grpc-keepalive-interval grpc-keepalive-timeout max-request-bytes',
  '>=3.2 <3.6': 'enable-v2',
  '>=3.3': 'auto-compaction-mode max-txn-ops',
  '>=3.3 <3.6': 'experimental-enable-v2v3',
  '>=3.3 <3.7': 'experimental-initial-corrupt-check experimental-corrupt-check-time',
  '3.4': 'experimental-backend-bbolt-freelist-type',
  '~3.4.31': 'next-cluster-version-compatible',
  '>=3.4': `pre-vote backend-batch-interval backend-batch-limit bcrypt-cost auth-token-ttl logger
    log-level log-outputs`,
  '>=3.4 <3.7': `experimental-compaction-batch-limit experimental-enable-lease-checkpoint
    experimental-peer-skip-client-san-verification experimental-warning-apply-duration
    experimental-watch-progress-notify-interval`,
  '~3.4.19 || >=3.5.5': 'max-concurrent-streams',
  '~3.4.20 || >=3.5.2 <3.7': 'experimental-enable-lease-checkpoint-persist',
  '3.5': 'v2-deprecation=not-yet',
  '>=3.5': 'backend-bbolt-freelist-type v2-deprecation raft-read-timeout raft-write-timeout',
  '>=3.5 <3.7': `experimental-bootstrap-defrag-threshold-megabytes experimental-downgrade-check-time
    experimental-memory-mlock experimental-txn-mode-write-with-shared-buffer
    experimental-enable-distributed-tracing experimental-distributed-tracing-address
    experimental-distributed-tracing-instance-id
    experimental-distributed-tracing-service-name`,
  '>3.5.0 <3.7':
    'experimental-compaction-sleep-interval experimental-distributed-tracing-sampling-rate',
  '>=3.5.5 <3.7': 'experimental-compact-hash-check-enabled experimental-compact-hash-check-time',
  '>=3.5.14 <3.7': 'experimental-snapshot-catchup-entries experimental-stop-grpc-service-on-defrag',
  '3.6': 'experimental-warning-unary-request-duration',
  '>=3.6': `feature-gates max-learners log-format bootstrap-defrag-threshold-megabytes
    compact-hash-check-time compaction-batch-limit compaction-sleep-interval corrupt-check-time
    downgrade-check-time memory-mlock peer-skip-client-san-verification snapshot-catchup-entries
    warning-apply-duration warning-unary-request-duration watch-progress-notify-interval
    enable-distributed-tracing distributed-tracing-address distributed-tracing-instance-id
    distributed-tracing-sampling-rate distributed-tracing-service-name`,
  '>=3.7': 'feature-gates=FastLeaseKeepAlive feature-gates=PriorityRequest',
};

export const FLAG_RANGES = new Map(
  Object.entries(RELEASES).flatMap(([range, flags]) => flags.split(/\s+/).map((it) => [it, range])),
);

/** Spellings of one setting, besides those that differ only by `experimental-`. */
const SYNONYMS = [
  ['ca-file', 'trusted-ca-file'],
  ['peer-ca-file', 'peer-trusted-ca-file'],
  ['log-output', 'log-outputs'],
  ['experimental-initial-corrupt-check', 'feature-gates=InitialCorruptCheck'],
  ['experimental-compact-hash-check-enabled', 'feature-gates=CompactHashCheck'],
  ['experimental-enable-lease-checkpoint', 'feature-gates=LeaseCheckpoint'],
  ['experimental-enable-lease-checkpoint-persist', 'feature-gates=LeaseCheckpointPersist'],
  ['experimental-stop-grpc-service-on-defrag', 'feature-gates=StopGRPCServiceOnDefrag'],
  ['experimental-txn-mode-write-with-shared-buffer', 'feature-gates=TxnModeWriteWithSharedBuffer'],
];

export const GATES = 'feature-gates';

/** Each gate has a history of its own, so it counts as a setting of its own. */
export function oneGateEach(settings: Setting[]): Setting[] {
  return settings.flatMap((it) =>
    it.name === GATES
      ? it.value.split(',').flatMap((gate) => (gate.trim() ? { ...it, value: gate.trim() } : []))
      : it,
  );
}

/** What tells one setting from another: its name, and for a gate the gate's too. */
export function identityOf({ name, value }: Pick<Setting, 'name' | 'value'>): string {
  return name === GATES ? `${name}=${value.replace(/=.*/s, '')}` : name;
}

function isIn(version: Version, flag: string): boolean {
  const range = FLAG_RANGES.get(flag);
  return range ? satisfies(version.replace(/-.*/, ''), range) : !/^experimental-[^=]*$/.test(flag);
}

/** What a release does with a setting. */
export function reception(setting: Setting, version: Version): 'taken' | 'dropped' | 'fatal' {
  const { name, value, form } = setting;
  if (!isIn(version, name)) return form === 'flag' ? 'fatal' : 'dropped';
  if (isIn(version, `${name}=${value.replace(/=.*/s, '')}`)) return 'taken';
  // Of a YAML file's values, etcd checks only the gates against a list.
  return form === 'key' && name !== GATES ? 'dropped' : 'fatal';
}

/** The same setting as this release spells it, if it has it under another name. */
export function respell(setting: Setting, version: Version): Setting | undefined {
  const identity = identityOf(setting);
  const twins = [`experimental-${identity}`, identity.replace(/^experimental-/, '')];
  const spellings =
    SYNONYMS.find((it) => it.includes(identity)) ?? twins.filter((it) => FLAG_RANGES.has(it));
  const bareValue = setting.name === GATES ? setting.value.replace(/^[^=]*=/, '') : setting.value;
  return spellings
    .map((spelling) => {
      const [name = '', gate] = spelling.split('=');
      return { ...setting, name, value: gate ? `${gate}=${bareValue}` : bareValue };
    })
    .find((it) => reception(it, version) === 'taken');
}
