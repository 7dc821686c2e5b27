// What a member tells over HTTP. Never /health: before 3.5 it writes an entry that later stops 3.6.
import * as z from 'zod';
import type { MemberEntry } from '../../model/member.ts';
import type { MemberView, Metric, PeerPort } from '../../model/observation.ts';
import { parseMemberList } from '../member-json.ts';
import { samplesIn } from '../metrics.ts';
import { EtcdError } from './errors.ts';
import { type HttpCall, type HttpPort, Silence } from './http.ts';

export type Versions = Pick<MemberView, 'server' | 'cluster' | 'storage'>;

const VersionReply = z.object({
  etcdserver: z.string(),
  etcdcluster: z.string(),
  storage: z.string().optional(),
});

/** A reply that makes no sense is etcd's fault, and not the harness's. */
async function ask<T>(
  port: HttpPort,
  path: string,
  call: HttpCall,
  parse: (body: string) => T,
): Promise<T> {
  const body = await port.get(path, call);
  try {
    return parse(body);
  } catch {
    throw new EtcdError(`GET ${path} gave a reply that cannot be read`, 'refused');
  }
}

/** The peer port answers with no quorum and no token, and on a learner too. */
export function askVersions(peer: HttpPort, timeoutMs: number): Promise<Versions> {
  return ask(peer, '/version', { timeoutMs }, (body) => {
    const reply = VersionReply.parse(JSON.parse(body));
    return { server: reply.etcdserver, cluster: reply.etcdcluster, storage: reply.storage };
  });
}

export function askMembers(peer: HttpPort, timeoutMs: number): Promise<MemberEntry[]> {
  return ask(peer, '/members', { timeoutMs }, parseMemberList);
}

export type Hash = Pick<NonNullable<MemberView['hash']>, 'compacted' | 'value'>;

export const HashReply = z
  .object({ hash: z.number().default(0), compact_revision: z.coerce.number().default(0) })
  .transform((it): Hash => ({ compacted: Math.max(0, it.compact_revision), value: it.hash }));

/** By default at its latest revision. A learner refuses this call on its client port. */
export function askHash(peer: HttpPort, timeoutMs: number, revision?: number): Promise<Hash> {
  const call = { body: JSON.stringify({ revision }), timeoutMs };
  return ask(peer, '/members/hashkv', call, (body) => HashReply.parse(JSON.parse(body)));
}

export function probePort(peer: HttpPort, timeoutMs: number): Promise<PeerPort['answer']> {
  return peer.send('/version', { timeoutMs }).then(
    () => 'answers',
    (error: unknown) => (error instanceof Silence ? 'silent' : 'refused'),
  );
}

const RECORDED_METRICS =
  /^etcd_(cluster_version|server_(version|has_leader|is_leader|is_learner|leader_changes_seen_total|proposals_failed_total))\b/;

export function askMetrics(client: HttpPort, timeoutMs: number): Promise<Metric[]> {
  return ask(client, '/metrics', { timeoutMs }, (body) => samplesIn(body, RECORDED_METRICS));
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
