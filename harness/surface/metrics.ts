// The metrics that a member exports, with their types and labels.
import type { Cluster } from '../engine/cluster.ts';
import type { Member } from '../engine/member.ts';
import { sampleIn } from '../etcd/metrics.ts';
import { isIn } from '../model/version-table.ts';
import { CALL, readUntil } from './cluster.ts';
import { type Item, PRESENT } from './item.ts';

export interface MetricFamily {
  type: string;
  labels: string[];
  /** The upper bounds of a histogram's buckets. */
  buckets: string[];
  /** The sum of its series. Of a histogram or a summary, it is the number of observations. */
  total: number;
}

export type Metrics = Map<string, MetricFamily>;

const TYPE_LINE = /^# TYPE (\S+) (\w+)/;

/** Reads Prometheus's text format, in which a family's samples follow the line with its type. */
export function parseMetrics(text: string): Metrics {
  const metrics: Metrics = new Map();
  let family: MetricFamily | undefined;
  for (const line of text.split('\n')) {
    const [, declared, type = ''] = TYPE_LINE.exec(line) ?? [];
    if (declared) metrics.set(declared, (family = { type, labels: [], buckets: [], total: 0 }));
    const sample = sampleIn(line);
    if (!sample || !family) continue;
    for (const [label, text] of Object.entries(sample.labels)) {
      const [list, entry] = label === 'le' ? [family.buckets, text] : [family.labels, label];
      if (!list.includes(entry)) list.push(entry);
    }
    const isDistribution = family.type === 'histogram' || family.type === 'summary';
    if (!isDistribution || sample.name.endsWith('_count')) family.total += sample.value;
  }
  return metrics;
}

export async function scrape({ connection }: Member): Promise<Metrics> {
  return parseMetrics(await connection.http.get('/metrics', CALL));
}

/**
 * A metric with labels is exported only after its first event. These have theirs a while after a
 * peer has come, or has gone, so they are waited for. Each is listed with the releases that have it.
 */
const WITH_A_PEER = {
  etcd_network_active_peers: '>=3.3.10',
  etcd_network_peer_received_bytes_total: '*',
  etcd_network_peer_round_trip_time_seconds: '*',
  etcd_network_peer_sent_bytes_total: '*',
};
const AFTER_A_PEER = {
  etcd_network_disconnected_peers_total: '>=3.3.10',
  etcd_network_peer_sent_failures_total: '*',
};

/** These have their first event only in a mishap, which a busy machine may or may not bring about. */
const ACCIDENTAL =
  /^etcd_network_(peer_received_failures_total|server_stream_failures_total|snapshot_)/;

/** It kills the second member of the cluster, so it must be the last thing that is measured. */
export async function readMetrics(cluster: Cluster): Promise<Metrics> {
  const member = cluster.member('m1');
  const scrapeWith = (awaited: Record<string, string>): Promise<Metrics> =>
    readUntil(
      cluster,
      () => scrape(member),
      (metrics) =>
        Object.entries(awaited).every(
          ([name, releases]) => metrics.has(name) || !isIn(member.version ?? '', releases),
        ),
    );
  const whole = await scrapeWith(WITH_A_PEER);
  await cluster.member('m2').end('killed');
  const alone = await scrapeWith(AFTER_A_PEER);
  return new Map([...alone, ...whole].filter(([name]) => !ACCIDENTAL.test(name)));
}

/** Metrics that the survey's own requests take above zero, whatever the timing. */
const RAISED = `etcd_debugging_lease_granted_total
  etcd_debugging_lease_revoked_total etcd_debugging_mvcc_compact_revision
  etcd_debugging_mvcc_current_revision etcd_debugging_mvcc_keys_total
  etcd_disk_backend_commit_duration_seconds etcd_disk_backend_defrag_duration_seconds
  etcd_disk_wal_fsync_duration_seconds etcd_mvcc_db_total_size_in_bytes
  etcd_mvcc_db_total_size_in_use_in_bytes etcd_mvcc_delete_total etcd_mvcc_put_total
  etcd_mvcc_txn_total etcd_network_client_grpc_received_bytes_total
  etcd_network_client_grpc_sent_bytes_total etcd_server_has_leader etcd_server_health_success
  etcd_server_leader_changes_seen_total etcd_server_proposals_applied_total
  etcd_server_proposals_committed_total etcd_server_quota_backend_bytes grpc_server_handled_total
  grpc_server_handling_seconds grpc_server_started_total`.split(/\s+/);

export function metricItems(metrics: Metrics): Item[] {
  return [...metrics].flatMap(([name, { type, labels, buckets, total }]): Item[] => {
    const request = 'GET /metrics';
    const part = { name, request, partOf: { kind: 'metric', name } } as const;
    const items: (Item | false)[] = [
      { kind: 'metric', name, title: `the metric ${name}`, value: `a ${type}`, request },
      ...labels.map((label): Item => ({
        ...part,
        kind: 'label',
        name: `${name}{${label}}`,
        title: `the label ${label} of ${name}`,
        value: PRESENT,
      })),
      buckets.length > 0 && {
        ...part,
        kind: 'buckets',
        title: `the list of buckets of ${name}`,
        // Releases of Prometheus's library spell one bound as 1 or as 1.0.
        value: buckets.map((it) => Number(Number(it).toPrecision(6)) || it).join(', '),
      },
      RAISED.includes(name) && {
        ...part,
        kind: 'reading',
        title: `the value of ${name} after some requests`,
        value: total > 0 ? 'above 0' : String(total),
      },
    ];
    return items.filter((it) => it !== false);
  });
}
