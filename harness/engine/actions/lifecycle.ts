import { rm } from 'node:fs/promises';
import type { ActionOf, Launch } from '../../model/plan.ts';
import { lowest, minorOf } from '../../model/version.ts';
import type { Cluster } from '../cluster.ts';
import { awaitCalm, awaitListening, listOf, strangersIn, versionsOf } from '../conditions.ts';
import { Spoiled } from '../faults.ts';
import type { Member } from '../member.ts';
import { NotYet } from '../wait.ts';
import { enrol, expel } from './membership.ts';

/** Makes these the cluster's only members, each knowing of all. */
export async function appointFounders(cluster: Cluster, names: string[]): Promise<void> {
  cluster.members = [];
  for (const name of names) cluster.members.push(await cluster.prepare(name));
  const initialCluster = Object.fromEntries(cluster.members.map((it) => [it.name, it.peerUrls]));
  for (const member of cluster.members) member.origin = { initialCluster, state: 'new' };
}

async function launchAndListen(cluster: Cluster, launch: Launch): Promise<void> {
  const member = cluster.member(launch.member);
  await member.launch(launch);
  await awaitListening(cluster, member);
}

export async function found(
  cluster: Cluster,
  { founders, launches }: ActionOf<'found'>,
): Promise<void> {
  await appointFounders(cluster, founders);
  // A founder first asks its peers whether the cluster exists, and waits a second for each that is
  // doing the same. With the first one up, it has its answer at once.
  for (const wave of [launches.slice(0, 1), launches.slice(1)]) {
    await Promise.all(wave.map((launch) => launchAndListen(cluster, launch)));
  }
  const agreement = await awaitCalm(cluster);
  if (!agreement) return;

  const decided = await cluster.until('a first cluster version', async () => {
    const { cluster: version = 'not_decided' } = await versionsOf(agreement.leader);
    if (version === 'not_decided') throw new NotYet(version);
    return minorOf(version);
  });
  const due = minorOf(lowest(launches.map((it) => it.version)) ?? decided);
  if (launches.length === founders.length && decided !== due && !cluster.isLastTry) {
    throw new Spoiled('a leader was elected before every founder had started');
  }
}

export async function start(cluster: Cluster, launch: ActionOf<'start'>): Promise<void> {
  const member = cluster.member(launch.member);
  if (launch.forceNewCluster) cluster.members = [member];
  if (member.origin) await launchAndListen(cluster, launch);
  else await join(cluster, member, launch);
  await awaitCalm(cluster);
}

const MOST_REJOINS = 8;
const STALL_MS = 100;

async function join(cluster: Cluster, member: Member, launch: Launch): Promise<void> {
  const via = member.addedVia;
  const mayRejoin = cluster.isFast && member.learner && via?.isServing && cluster.hasQuorum;
  for (let rejoins = 0; ; rejoins++) {
    member.origin = { initialCluster: await peersToJoin(cluster), state: 'existing' };
    await launchAndListen(cluster, launch);
    if (!mayRejoin || rejoins === MOST_REJOINS || !(await stalls(cluster, member))) return;

    const text = `${member.name} stalled in joining, so it was removed and added again.`;
    cluster.emit({ type: 'shortcut', text });
    await member.end('abandoned');
    await expel(cluster, member, via);
    await rm(member.dataDir, { recursive: true });
    member.addresses = await cluster.allocate(member.name);
    await enrol(cluster, member, via);
  }
}

/** A joiner must be told of every member that the cluster lists, real or not. */
async function peersToJoin(cluster: Cluster): Promise<Record<string, string[]>> {
  const contact = cluster.members.findLast((it) => it.isListening);
  const list = contact ? await cluster.until('a member list', () => listOf(contact), contact) : [];
  return Object.fromEntries([
    ...cluster.members.map((it) => [it.name, it.peerUrls] as const),
    ...strangersIn(cluster, list).map((it) => [it.id, it.peerUrls] as const),
  ]);
}

/**
 * When a joiner's own announcement is already inside the snapshot that it gets, it never sees it
 * applied, and sits out a request timeout of over 5 s. Joining afresh is quicker. A restart would
 * be too, but it rewrites the member's stored record and so repairs what a case may be looking for.
 */
function stalls(cluster: Cluster, member: Member): Promise<boolean> {
  const probe = (): boolean => {
    if (member.isServing) return false;
    const applied = member.log.timeOf('appliedSnapshot');
    if (applied !== undefined && performance.now() - applied > STALL_MS) return true;
    throw new NotYet('it had not published itself');
  };
  return cluster.until(`${member.name} to join`, probe, member);
}

/** Old releases can sit out a request timeout in handing over, and a stuck one never stops. */
const GRACE_MS = { fast: 2000, real: 30_000 };

export async function stop(cluster: Cluster, action: ActionOf<'stop'>): Promise<void> {
  const member = cluster.member(action.member);
  const graceMs = GRACE_MS[cluster.settings.timing];
  const overdue = setTimeout(() => {
    const text = `${member.name} had not stopped ${graceMs / 1000} s after SIGTERM, and was killed.`;
    cluster.emit({ type: cluster.isFast ? 'shortcut' : 'note', text });
    void member.end('killed');
  }, graceMs);
  await member.end('stopped', 'SIGTERM').finally(() => clearTimeout(overdue));
  await awaitCalm(cluster);
}

export async function kill(cluster: Cluster, { member }: ActionOf<'kill'>): Promise<void> {
  await cluster.member(member).end('killed');
  await awaitCalm(cluster);
}

export async function pauseOrResume(
  cluster: Cluster,
  action: ActionOf<'pause' | 'resume'>,
): Promise<void> {
  await cluster.member(action.member).setPaused(action.do === 'pause');
  await awaitCalm(cluster);
}
