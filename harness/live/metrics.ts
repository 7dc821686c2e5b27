// What a member's metrics tell. They need neither a login nor a quorum.
import { samplesIn } from '../etcd/metrics.ts';
import type { MemberId } from '../model/member.ts';
import type { LiveStatus } from './view.ts';

export interface Gauges {
  quota?: number;
  /** When the process began, which tells two URLs of one process from two processes with one id. */
  process?: string;
  connectedTo: MemberId[];
  /** As much of a status as they hold, for when etcd refuses the call. */
  status?: Omit<LiveStatus, 'endpoint'>;
}

export function parseGauges(text: string): Gauges {
  const samples = samplesIn(text, /^(etcd|process)_/);
  const series = (name: string) => samples.filter((it) => it.name === name);
  const number = (name: string) => series(name)[0]?.value;
  const labels = (name: string, label: string) =>
    series(name).flatMap((it) => (it.value > 0 && it.labels[label]) || []);

  const [id] = labels('etcd_server_id', 'server_id');
  const [version] = labels('etcd_server_version', 'server_version');
  return {
    quota: number('etcd_server_quota_backend_bytes'),
    process: number('process_start_time_seconds')?.toString(),
    connectedTo: labels('etcd_network_active_peers', 'Remote'),
    status:
      id && version
        ? {
            id,
            version,
            isLeader: number('etcd_server_is_leader') === 1,
            hasLeader: number('etcd_server_has_leader') === 1,
            isLearner: number('etcd_server_is_learner') === 1,
            raftIndex: number('etcd_server_proposals_committed_total') ?? 0,
            appliedIndex: number('etcd_server_proposals_applied_total') ?? 0,
            bytes: number('etcd_mvcc_db_total_size_in_bytes') ?? 0,
            alarms: [],
          }
        : undefined,
  };
}
