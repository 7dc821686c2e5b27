import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { urlOf } from '../etcd/client/endpoint.ts';
import { EtcdError } from '../etcd/client/errors.ts';
import { askApis, askMembers, askMetrics, askVersions, probePort } from '../etcd/client/probes.ts';
import { readStoredMembers } from '../etcd/disk/store.ts';
import type { MemberEntry } from '../model/member.ts';
import type { Checkpoint, MemberView, PeerPort } from '../model/observation.ts';
import type { Minor } from '../model/version.ts';
import { has } from '../model/version-table.ts';
import type { Cluster } from './cluster.ts';
import { StepFailure } from './errors.ts';
import { KEY_PREFIX, type Ledger } from './ledger.ts';
import type { Member } from './member.ts';
import { NotYet } from './wait.ts';

/** What a checkpoint adds to the questions asked after every step. */
export interface Depth {
  checkpoint: Checkpoint;
  due?: Minor;
  /** Writes and a revision that every member is known to have applied. */
  applied?: { ledger: Ledger; revision: number };
}

type Questions = Record<string, (() => Promise<Partial<MemberView>>) | false | undefined>;

/** Silence at a settled checkpoint counts against etcd, so there each question is pressed. */
const TIMEOUT_MS = { passing: 2000, settled: 15_000 };

/** Asks every member what it believes, and records the answers. */
export async function observe(cluster: Cluster, depth?: Depth): Promise<void> {
  const began = performance.now();
  const listening = cluster.members.filter((it) => it.isListening);
  const views = await Promise.all(listening.map((it) => queryMember(cluster, it, depth)));
  // A member that exited meanwhile has failed the step, and the failure is observed by itself.
  if (depth?.checkpoint !== 'failure') cluster.signal.throwIfAborted();
  cluster.emit({
    type: 'observation',
    checkpoint: depth?.checkpoint,
    due: depth?.due,
    roster: cluster.members.map((it) => it.rosterEntry),
    views,
    tookMs: Math.round(performance.now() - began),
    logLines: Object.fromEntries(cluster.everyone.map((it) => [it.name, it.log.length])),
  });
}

async function queryMember(cluster: Cluster, member: Member, depth?: Depth): Promise<MemberView> {
  const timeoutMs = depth?.applied ? TIMEOUT_MS.settled : TIMEOUT_MS.passing;
  const questions = {
    ...basics(member, timeoutMs),
    ...(depth && inDepth(cluster, member, depth, timeoutMs)),
  };
  const answers = await Promise.all(
    Object.entries(questions).map(async ([name, ask]) => {
      try {
        if (!ask) return {};
        return await (depth?.applied ? cluster.until('an answer', ask) : ask());
      } catch (error) {
        const isEtcds =
          error instanceof EtcdError || error instanceof NotYet || error instanceof StepFailure;
        if (!isEtcds) throw error;
        return `${name}: ${error.message}`;
      }
    }),
  );
  const unanswered = answers.filter((it) => typeof it === 'string');
  const view: MemberView = { member: member.name, ...(unanswered.length > 0 && { unanswered }) };
  return answers.reduce<MemberView>(
    (all, it) => (typeof it === 'string' ? all : { ...all, ...it }),
    view,
  );
}

function basics(member: Member, timeoutMs: number): Questions {
  return {
    versions: () => member.connection.askPeer((port) => askVersions(port, timeoutMs)),
    members: async () => ({
      members: await member.connection.askPeer((port) => askMembers(port, timeoutMs)),
    }),
    status: async () => {
      const { leader, term } = await member.client.status(timeoutMs);
      return { leader, term };
    },
  };
}

function inDepth(
  cluster: Cluster,
  member: Member,
  { applied }: Depth,
  timeoutMs: number,
): Questions {
  const { isServing, learner, version = '3.0.0' } = member;
  const sharesDatabase = isServing && (!learner || has(version, 'learnerBackup'));
  const hashes = !learner && has(version, 'hashKv');
  return {
    'peer ports': async () => ({ peerPorts: await probePeerPorts(cluster, member, timeoutMs) }),
    store: sharesDatabase && (async () => ({ store: await readStore(member) })),
    metrics:
      isServing && (async () => ({ metrics: await askMetrics(member.connection.http, timeoutMs) })),
    apis:
      isServing &&
      cluster.settings.traffic &&
      (async () => ({ apis: await askApis(member.connection.http, timeoutMs) })),
    hash:
      applied && hashes && (async () => ({ hash: await member.client.hashAt(applied.revision) })),
    writes:
      applied &&
      (async () => ({ writes: applied.ledger.audit(await member.client.readLocal(KEY_PREFIX)) })),
  };
}

function probePeerPorts(
  { settings }: Cluster,
  member: Member,
  timeoutMs: number,
): Promise<PeerPort[]> {
  return Promise.all(
    member.connection.peers.map(async ({ address, port }) => {
      const url = urlOf(address.advertise, settings.tls);
      return {
        url,
        advertised: member.peerUrls.includes(url),
        answer: await probePort(port, timeoutMs),
      };
    }),
  );
}

/** Through the snapshot call, which needs no stop and does not disturb the damage that it shows. */
async function readStore(member: Member): Promise<MemberEntry[]> {
  const copy = `${member.dataDir}.${randomUUID()}.db`;
  try {
    await member.client.saveDatabase(copy);
    return readStoredMembers(copy);
  } finally {
    await rm(copy, { force: true });
  }
}
