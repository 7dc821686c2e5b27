// What a member tells over HTTP. Never /health: before 3.5 it writes an entry that later stops 3.6.
import parsePrometheus from 'parse-prometheus-text-format';
import * as z from 'zod';
import type { MemberEntry } from '../../model/member.ts';
import type { MemberView, Metric, PeerPort } from '../../model/observation.ts';
import { parseMemberList } from '../member-json.ts';
import { type HttpPort, Silence } from './http.ts';

export type Versions = Pick<MemberView, 'server' | 'cluster' | 'storage'>;

const VersionReply = z.object({
  etcdserver: z.string(),
  etcdcluster: z.string(),
  storage: z.string().optional(),
});

/** The peer port answers with no quorum and no token, and on a learner too. */
export async function askVersions(peer: HttpPort, timeoutMs: number): Promise<Versions> {
  const reply = VersionReply.parse(JSON.parse(await peer.get('/version', timeoutMs)));
  return { server: reply.etcdserver, cluster: reply.etcdcluster, storage: reply.storage };
}

export async function askMembers(peer: HttpPort, timeoutMs: number): Promise<MemberEntry[]> {
  return parseMemberList(await peer.get('/members', timeoutMs));
}

export function probePort(peer: HttpPort, timeoutMs: number): Promise<PeerPort['answer']> {
  return peer.send('/version', { timeoutMs }).then(
    () => 'answers',
    (error: unknown) => (error instanceof Silence ? 'silent' : 'refused'),
  );
}

const RECORDED_METRICS =
  /^(# TYPE )?etcd_(cluster_version|server_(version|has_leader|is_leader|is_learner|leader_changes_seen_total|proposals_failed_total))\b.*\n/gm;

const Families = z.array(
  z.object({
    name: z.string(),
    metrics: z.array(
      z.object({ value: z.coerce.number(), labels: z.record(z.string(), z.string()).default({}) }),
    ),
  }),
);

export async function askMetrics(client: HttpPort, timeoutMs: number): Promise<Metric[]> {
  const lines = (await client.get('/metrics', timeoutMs)).match(RECORDED_METRICS) ?? [];
  const families = Families.parse(parsePrometheus(lines.join('')));
  return families.flatMap(({ name, metrics }) => metrics.map((it) => ({ name, ...it })));
}

/** The HTTP prefixes that this member serves to clients. None of these calls writes. */
export async function askApis(client: HttpPort, timeoutMs: number): Promise<string[]> {
  const status = { method: 'POST', body: '{}', timeoutMs };
  const replies = await Promise.all(
    ['/v2', '/v3alpha', '/v3beta', '/v3'].map(async (prefix) => ({
      prefix,
      reply: await (prefix === '/v2'
        ? client.send('/v2/keys', { timeoutMs })
        : client.send(`${prefix}/maintenance/status`, status)),
    })),
  );
  return replies.filter(({ reply }) => reply.status !== 404).map(({ prefix }) => prefix);
}
