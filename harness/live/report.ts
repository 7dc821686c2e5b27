// The light calls, which every member gets at the same time.
import * as z from 'zod';
import { valueOf } from '../config/config.ts';
import { alarmsIn } from '../etcd/alarms.ts';
import { idFromDecimal, type MemberEntry } from '../model/member.ts';
import { minorOf, parseMinor } from '../model/version.ts';
import { type Connection, integer, says } from './connection.ts';
import { parseGauges } from './metrics.ts';
import { attempt, type Attempted } from './reasons.ts';
import { askConfig } from './settings.ts';
import type { LiveStatus, Report } from './view.ts';

const id = z.coerce.string().default('0').transform(idFromDecimal);
const texts = z.array(z.string()).default([]);
const minor = z
  .string()
  .default('')
  .transform((it) => parseMinor(minorOf(it)));

const StatusReply = z
  .object({
    header: z.object({ cluster_id: id, member_id: id, revision: integer }),
    version: z.string().regex(/^\d+\.\d+\.\d+/),
    dbSize: integer,
    leader: id,
    raftIndex: integer,
    raftTerm: integer,
    raftAppliedIndex: integer,
    errors: texts,
    isLearner: z.boolean().default(false),
    storageVersion: minor,
    downgradeInfo: z.object({ enabled: z.boolean().optional(), targetVersion: minor }).optional(),
  })
  .transform(({ header, downgradeInfo, ...it }): Omit<LiveStatus, 'endpoint'> => ({
    id: header.member_id,
    clusterId: header.cluster_id,
    version: it.version,
    isLeader: it.leader === header.member_id,
    hasLeader: it.leader !== '0',
    isLearner: it.isLearner,
    term: it.raftTerm,
    revision: header.revision,
    raftIndex: it.raftIndex,
    appliedIndex: it.raftAppliedIndex,
    bytes: it.dbSize,
    alarms: alarmsIn(it.errors.join('\n')),
    storageVersion: it.storageVersion,
    downgradeTo: downgradeInfo?.enabled ? downgradeInfo.targetVersion : undefined,
  }));

const Member = z
  .object({
    ID: id,
    name: z.string().default(''),
    peerURLs: texts,
    clientURLs: texts,
    isLearner: z.boolean().default(false),
  })
  .transform((it): MemberEntry => ({
    id: it.ID,
    name: it.name,
    learner: it.isLearner,
    peerUrls: it.peerURLs,
    clientUrls: it.clientURLs,
  }));
const MemberListReply = z.object({ members: z.array(Member) }).transform((it) => it.members);

const VersionReply = z.object({ etcdserver: z.string(), etcdcluster: minor });

export async function askStatus(connection: Connection): Promise<LiveStatus> {
  return { endpoint: connection.url, ...(await connection.ask('Status', {}, StatusReply)) };
}

/** It begins over HTTP, which needs no login, and whose errors tell best why an endpoint is silent. */
export async function askReport(connection: Connection): Promise<Attempted<Report>> {
  const versions = await attempt(
    connection.get('/version', (body) => VersionReply.parse(JSON.parse(body))),
  );
  // With `--listen-client-http-urls`, a sound member's port takes gRPC and refuses HTTP.
  if (versions.reason?.fault === 'member') return { reason: versions.reason };
  const { value: metrics } = await attempt(connection.get('/metrics', parseGauges));

  const isLeaderless = metrics?.status?.hasLeader === false;
  const login = await attempt(connection.logIn(isLeaderless));
  const asked: Attempted<LiveStatus> =
    login.reason?.fault === 'access'
      ? { reason: login.reason }
      : await attempt(askStatus(connection));

  const told = {
    endpoint: connection.url,
    clusterVersion: versions.value?.etcdcluster,
    quota: metrics?.quota,
    process: metrics?.process,
    connectedTo: metrics?.connectedTo,
  };
  if (asked.reason) {
    const refusal = login.reason ?? asked.reason;
    if (!metrics?.status) return { reason: versions.reason ?? refusal };
    const readsWithQuorum = refusal.fault === 'member' ? false : undefined;
    const { value: config } = await attempt(askConfig(connection));
    const name = config && valueOf(config, 'name');
    return { value: { status: { ...metrics.status, ...told, readsWithQuorum }, name, refusal } };
  }

  const status = { ...asked.value, ...told };
  if (status.isLearner) return { value: { status } };
  const [list, readsWithQuorum] = await Promise.all([
    attempt(connection.ask('MemberList', {}, MemberListReply)),
    status.hasLeader && canReadWithQuorum(connection),
  ]);
  return { value: { status: { ...status, readsWithQuorum }, list: list.value, gap: list.reason } };
}

/** A member that is cut off names its old leader for a while. Only a linearizable read proves a quorum. */
async function canReadWithQuorum(connection: Connection, mayRetry = true): Promise<boolean> {
  try {
    await connection.ask('Range', { key: '\0', count_only: true }, z.unknown());
    return true;
  } catch (error) {
    // An election ends every read that is under way, and is itself the work of a quorum.
    if (mayRetry && says(error, 'leader changed')) return canReadWithQuorum(connection, false);
    // etcd asks who the caller is only after it has heard from a quorum.
    return says(error, 'permission denied') || says(error, 'user name is empty');
  }
}
