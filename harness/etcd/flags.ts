import type { Flags, Timing } from '../model/settings.ts';
import type { Version } from '../model/version.ts';
import { spellingIn } from '../model/version-table.ts';
import { parseDuration } from '../util/duration.ts';

export interface MemberConfig {
  name: string;
  dataDir: string;
  listenPeerUrls: string[];
  advertisePeerUrls: string[];
  listenClientUrl: string;
  advertiseClientUrl: string;
  /** Each member's name and peer URLs. etcd ignores it, and the next two, once it has data. */
  initialCluster: Record<string, string[]>;
  state: 'new' | 'existing';
  token: string;
  certificates?: { ca: string; cert: string; key: string };
  forceNewCluster?: boolean;
  /** Its release, if it starts as part of a downgrade. */
  downgradedTo?: Version;
  timing: Timing;
  /** The matrix's own, which win over the timing's. */
  flags: Flags;
}

type Paced = Pick<MemberConfig, 'timing' | 'flags'>;

const FAST_HEARTBEAT_MS = 30;
const FAST_ELECTION_MS = 300;

/** The heartbeat and the election timeout that members run with, in milliseconds. */
export function paceOf(config: Paced): { heartbeat: string; election: string } {
  const flags = { ...timingFlags(config), ...config.flags };
  // etcd's own defaults.
  const { 'heartbeat-interval': heartbeat = '100', 'election-timeout': election = '1000' } = flags;
  return { heartbeat, election };
}

/** How often a member writes what it has applied to its `db` file. */
export function batchIntervalMsOf(flags: Flags): number {
  const milliseconds = parseDuration(flags['backend-batch-interval'] ?? '') ?? 0;
  return milliseconds > 0 ? milliseconds : 100;
}

/** How many revisions a compaction deletes before it commits, and pauses. */
export function compactionBatchOf(flags: Flags): number {
  return (
    Number(flags['compaction-batch-limit'] ?? flags['experimental-compaction-batch-limit']) || 1000
  );
}

function timingFlags({ timing, flags }: Paced): Flags {
  // The strict check refuses every membership change for 5 s after a member connects.
  return timing === 'real' ? {} : { 'strict-reconfig-check': 'false', ...paceFlags(flags) };
}

/** etcd stops unless an election timeout is five heartbeats, so ours give way to the matrix's. */
function paceFlags(flags: Flags): Flags {
  if ('heartbeat-interval' in flags) return {};
  const election = Number(flags['election-timeout']) || FAST_ELECTION_MS;
  const heartbeat = Math.max(1, Math.min(FAST_HEARTBEAT_MS, Math.floor(election / 5)));
  return { 'heartbeat-interval': String(heartbeat), 'election-timeout': String(election) };
}

/** By default the leader looks every 5 s whether a downgrade is over. */
export function downgradeFlags({ downgradedTo, timing, flags }: MemberConfig): Flags {
  const name = 'downgrade-check-time';
  if (!downgradedTo || timing === 'real' || Object.keys(flags).some((it) => it.endsWith(name)))
    return {};
  return { [spellingIn(downgradedTo, name)]: '100ms' };
}

function tlsFlags({ certificates }: MemberConfig): Flags {
  if (!certificates) return {};
  const { ca, cert, key } = certificates;
  const flags = {
    'cert-file': cert,
    'key-file': key,
    'trusted-ca-file': ca,
    'client-cert-auth': 'true',
  };
  const forPeers = Object.entries(flags).map(([name, value]) => [`peer-${name}`, value] as const);
  return { ...flags, ...Object.fromEntries(forPeers) };
}

/** The flags that a server and a restore have in common. */
function identityFlags(config: MemberConfig): Flags {
  const peers = Object.entries(config.initialCluster);
  return {
    name: config.name,
    'data-dir': config.dataDir,
    'initial-advertise-peer-urls': config.advertisePeerUrls.join(','),
    'initial-cluster': peers
      .flatMap(([name, urls]) => urls.map((url) => `${name}=${url}`))
      .join(','),
    'initial-cluster-token': config.token,
  };
}

function toArguments(flags: Flags): string[] {
  return Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
}

export function serverArguments(config: MemberConfig): string[] {
  return toArguments({
    ...identityFlags(config),
    'initial-cluster-state': config.state,
    'listen-peer-urls': config.listenPeerUrls.join(','),
    'listen-client-urls': config.listenClientUrl,
    'advertise-client-urls': config.advertiseClientUrl,
    ...(config.forceNewCluster && { 'force-new-cluster': 'true' }),
    ...tlsFlags(config),
    ...timingFlags(config),
    ...downgradeFlags(config),
    ...config.flags,
  });
}

/** For etcdutl, and for etcdctl before it. Only a copied `db` file has no checksum to verify. */
export function restoreArguments(
  backup: { file: string; hasChecksum: boolean },
  config: MemberConfig,
  bump?: number,
): string[] {
  return [
    'snapshot',
    'restore',
    backup.file,
    ...(backup.hasChecksum ? [] : ['--skip-hash-check']),
    ...(bump ? [`--bump-revision=${bump}`, '--mark-compacted'] : []),
    ...toArguments(identityFlags(config)),
  ];
}
