// The changes of what etcd offers that upstream is known to have made. A new one is a row here.
import type { Difference } from '../model/difference.ts';
import { compareVersions, isBuild, minorOf, type Version } from '../model/version.ts';
import { GATE_OF_FLAG, isIn } from '../model/version-table.ts';
import type { ItemChange } from './changes.ts';
import type { Kind } from './item.ts';
import type { Pair } from './pair.ts';

const REPOSITORY = 'https://github.com/etcd-io/etcd';

function changelogOf(version: string): string {
  return `blob/main/CHANGELOG/CHANGELOG-${minorOf(version)}.md`;
}

interface KnownChange {
  id: string;
  /** The releases that have made the change. */
  releases: string;
  /** Within etcd's repository. */
  link: string;
  isIntended: boolean;
  /** The names of the items that go, by their kind. */
  gone?: Partial<Record<Kind, string[] | RegExp>>;
  /** The value that each item has from then on, by its kind and name. */
  changed?: Partial<Record<Kind, Record<string, string>>>;
  /** What to use in place of an item that goes. */
  successor?: (name: string) => string | undefined;
}

const withoutDebugging = (name: string): string => name.replace('_debugging', '');
const inEtcdutl = (name: string): string => `\`${name.replace('etcdctl', 'etcdutl')}\``;

function stableFlag(name: string): string {
  const gate = GATE_OF_FLAG[name];
  return gate ? `--feature-gates=${gate}=true` : `--${name.replace('experimental-', '')}`;
}

const DENIED = '"etcdserver: permission denied"';

const KNOWN_CHANGES: KnownChange[] = [
  {
    id: 'mvcc-metrics-stable',
    releases: '>=3.5',
    link: changelogOf('3.5'),
    isIntended: true,
    gone: { metric: /^etcd_debugging_mvcc_(db_total_size_in_bytes|(put|delete|txn)_total)$/ },
    successor: withoutDebugging,
  },
  {
    id: 'pre-vote-on',
    releases: '>=3.5',
    link: 'pull/12770',
    isIntended: true,
    changed: { setting: { 'pre-vote': 'true' }, 'flag-default': { 'pre-vote': 'true' } },
  },
  {
    id: 'capnslog-removed',
    releases: '>=3.5',
    link: changelogOf('3.5'),
    isIntended: true,
    gone: { flag: ['debug', 'log-output', 'log-package-levels'], route: ['/config/local/log'] },
    changed: { 'flag-default': { logger: 'zap' } },
    successor: (name) => ({ debug: '--log-level=debug', 'log-output': '--log-outputs' })[name],
  },
  {
    id: 'freelist-flag-stable',
    releases: '>=3.5',
    link: changelogOf('3.5'),
    isIntended: true,
    gone: { flag: ['experimental-backend-bbolt-freelist-type'] },
    successor: stableFlag,
  },
  {
    id: 'downgrade-flag-of-3.4',
    releases: '>=3.5',
    link: changelogOf('3.4'),
    isIntended: true,
    gone: { flag: ['next-cluster-version-compatible'] },
  },
  {
    id: 'etcdctl-migrate-removed',
    releases: '>=3.5',
    link: 'pull/12971',
    isIntended: true,
    gone: { command: ['etcdctl migrate'] },
  },
  {
    id: 'health-excludes-alarms',
    releases: '>=3.4.16',
    link: 'pull/12880',
    isIntended: true,
    changed: {
      behaviour: { 'the HTTP status of /health?exclude=NOSPACE under a NOSPACE alarm': '"200"' },
    },
  },
  {
    id: 'serializable-health',
    releases: '~3.4.29 || >=3.5.3',
    link: 'pull/13399',
    isIntended: true,
    changed: {
      behaviour: { 'the HTTP status of /health?serializable=true without a quorum': '"200"' },
    },
  },
  {
    id: 'move-leader-guarded',
    releases: '~3.4.42 || >=3.5.28',
    link: 'pull/14663',
    isIntended: true,
    changed: {
      behaviour: { 'the answer to a transfer of leadership by a user who is not root': DENIED },
    },
  },
  {
    id: 'maintenance-denial-reworded',
    releases: '>=3.6',
    link: 'pull/15759',
    isIntended: true,
    changed: { behaviour: { 'the answer to a snapshot by a user who is not root': DENIED } },
  },
  {
    id: 'snapshot-count-lowered',
    releases: '>=3.6',
    link: 'pull/15408',
    isIntended: true,
    changed: {
      setting: { 'snapshot-count': '10000' },
      'flag-default': { 'snapshot-count': '10000' },
    },
  },
  {
    // It came unnoticed with a new gateway library. Upstream then documented it, and kept it.
    id: 'gateway-error-field',
    releases: '>=3.6',
    link: 'issues/21100',
    isIntended: true,
    gone: { field: ['error in an error'] },
    successor: () => '`message`',
  },
  {
    id: 'range-metric-stable',
    releases: '>=3.6',
    link: changelogOf('3.5'),
    isIntended: true,
    gone: { metric: ['etcd_debugging_mvcc_range_total'] },
    successor: withoutDebugging,
  },
  {
    id: 'v2-api-removed',
    releases: '>=3.6',
    link: changelogOf('3.6'),
    isIntended: true,
    gone: { flag: /^(enable-v2|experimental-enable-v2v3|proxy(-.*)?)$/ },
    changed: { 'flag-default': { 'discovery-fallback': 'exit', 'v2-deprecation': 'write-only' } },
  },
  {
    id: 'snapshot-commands-moved',
    releases: '>=3.6',
    link: 'pull/13809',
    isIntended: true,
    gone: { command: ['etcdctl snapshot restore', 'etcdctl snapshot status'] },
    successor: inEtcdutl,
  },
  {
    id: 'offline-defrag-moved',
    releases: '>=3.6',
    link: 'pull/13793',
    isIntended: true,
    gone: { option: ['etcdctl defrag --data-dir'] },
    successor: inEtcdutl,
  },
  {
    id: 'etcdutl-backup-removed',
    releases: '>=3.6',
    link: 'pull/16662',
    isIntended: true,
    gone: { command: ['etcdutl backup'] },
  },
  {
    // Only 3.5 was given this command, which checks a store before the hop to 3.6.
    id: 'v2store-check-of-3.5',
    releases: '>=3.6',
    link: 'pull/19113',
    isIntended: true,
    gone: { command: ['etcdutl check'] },
  },
  {
    id: 'v2-store-removed',
    releases: '>=3.7',
    link: 'pull/20139',
    isIntended: true,
    gone: { metric: ['etcd_debugging_store_reads_total', 'etcd_debugging_store_writes_total'] },
  },
  {
    id: 'v2-discovery-removed',
    releases: '>=3.7',
    link: 'pull/20109',
    isIntended: true,
    gone: { flag: ['discovery', 'discovery-proxy'] },
    successor: (name) => ({ discovery: '--discovery-token and --discovery-endpoints' })[name],
  },
  {
    id: 'experimental-flags-removed',
    releases: '>=3.7',
    link: 'pull/19959',
    isIntended: true,
    gone: { flag: /^experimental-/ },
    successor: stableFlag,
  },
];

/** Which of these exist is up to the Go release and the Prometheus library that etcd is built with. */
const OF_GO_RUNTIME = /^go_(gc|memstats|sched)_/;

export interface Explanation {
  known: NonNullable<Difference['known']>;
  successor?: string;
}

/** The id of the explanation that something is new, which can break nothing that works today. */
export const ADDED = 'added';

export function explain(change: ItemChange, versions: Pair<Version>): Explanation | undefined {
  const { how, item } = change;
  const row = KNOWN_CHANGES.find((it) => covers(it, change, versions));
  if (row) {
    const successor = how === 'gone' ? row.successor?.(item.name) : undefined;
    return { known: knownAs(row), successor };
  }
  if (how === 'added') return harmless(ADDED, versions.new);
  if (item.kind === 'metric' && OF_GO_RUNTIME.test(item.name))
    return harmless('go-runtime', versions.new);
  // The way back to an earlier release undoes what upstream did. A build has no such excuse.
  if (isBuild(versions.new) || isBuild(versions.old)) return undefined;
  if (compareVersions(versions.new, versions.old) >= 0) return undefined;
  const forward = { ...change, how: how === 'gone' ? 'added' : how, new: change.old } as const;
  return explain(forward, { old: versions.new, new: versions.old });
}

function covers(row: KnownChange, { how, item, ...values }: ItemChange, versions: Pair<Version>) {
  if (isIn(versions.old, row.releases) || !isIn(versions.new, row.releases)) return false;
  if (how === 'changed') return row.changed?.[item.kind]?.[item.name] === values.new;
  const names = how === 'gone' ? (row.gone?.[item.kind] ?? []) : [];
  return names instanceof RegExp ? names.test(item.name) : names.includes(item.name);
}

function knownAs({ id, link, isIntended }: Pick<KnownChange, 'id' | 'link' | 'isIntended'>) {
  return { id, link: `${REPOSITORY}/${link}`, isIntended };
}

export function harmless(id: string, version: Version): Explanation {
  return { known: knownAs({ id, link: changelogOf(version), isIntended: true }) };
}
