// The named conditions that steps wait for.
import type { MemberStatus } from '../etcd/client/client.ts';
import { NotYet } from '../etcd/client/errors.ts';
import { askMembers, askVersions, type Versions } from '../etcd/client/probes.ts';
import type { Launch } from '../model/launch.ts';
import { entryAt, type MemberEntry } from '../model/member.ts';
import { possibleLeaders } from '../model/topology.ts';
import type { LaunchOptions } from '../runtime/runtime.ts';
import { and } from '../util/wording.ts';
import type { Cluster } from './cluster.ts';
import type { Member } from './member.ts';

const PROBE_MS = 2000;
const NO_SUCH_KEY = Buffer.from('/etcd-repro/nothing');

export function listOf(member: Member): Promise<MemberEntry[]> {
  return member.connection.askPeer((port) => askMembers(port, PROBE_MS));
}

export function reportedVersions(member: Member): Promise<Versions> {
  return member.connection.askPeer((port) => askVersions(port, PROBE_MS));
}

export function askStatus(member: Member): Promise<MemberStatus> {
  return member.client.status(PROBE_MS);
}

export async function isDowngrading(member: Member): Promise<boolean> {
  const reply = await member.connection.askPeer((port) =>
    port.get('/downgrade/enabled', { timeoutMs: PROBE_MS }),
  );
  return reply.trim() === 'true';
}

/** The entries of a list that are none of ours. */
export function unknownMembersIn(cluster: Cluster, list: MemberEntry[]): MemberEntry[] {
  return list.filter((entry) => !cluster.members.some((it) => it.id === entry.id));
}

/** Starts a member, waits for its peer port, and learns from it the ids that etcd gave to initial members. */
export async function launchAndListen(
  cluster: Cluster,
  launch: Launch,
  env?: LaunchOptions['env'],
): Promise<void> {
  const member = cluster.member(launch.member);
  await member.launch(launch, env);
  const list = await cluster.until(`${member.name} to listen`, () => listOf(member), member);
  for (const it of cluster.members) {
    it.id ??= entryAt(list, it.peerUrls)?.id;
  }
}

function awaitServing(cluster: Cluster): Promise<void> {
  return cluster.until('every running member to serve clients', () => {
    const waiting = cluster.majority.filter((it) => !it.isServing).map((it) => it.name);
    if (waiting.length > 0) throw new NotYet(`${and(waiting)} had not joined a quorum`);
  });
}

export interface Agreement {
  leader: Member;
  /** Every member of the majority has reached it. */
  revision: number;
}

/** Waits until the majority's members follow one leader, and have applied all that was committed. */
export function awaitAgreement(cluster: Cluster): Promise<Agreement> {
  let nudgedAt = 0;
  let target: { index: number; revision: number } | undefined;
  return cluster.until('one leader, and every member to catch up', async () => {
    const askedAt = performance.now();
    const all = await Promise.all(
      cluster.majority.map(async (member) => ({ member, ...(await askStatus(member)) })),
    );
    const leader = possibleLeaders(cluster.members).find((it) =>
      all.every((status) => status.leader === it.id),
    );
    if (!leader) {
      const following = all.map(
        (it) => `${it.member.name} follows ${it.leader ? cluster.nameOf(it.leader) : 'nobody'}`,
      );
      throw new NotYet(following.join(', '));
    }
    const { index: goal } = (target ??= {
      index: Math.max(...all.map((it) => it.committed)),
      revision: Math.max(...all.map((it) => it.revision)),
    });
    const behind = all.find((it) => it.applied < goal);
    if (behind) {
      // A raft snapshot does not show in a member's applied index until another entry follows it.
      const snapshotAt = behind.member.log.timeOf('appliedSnapshot') ?? 0;
      const isUnfollowed = snapshotAt > Math.max(nudgedAt, behind.member.caughtUpAt);
      if (isUnfollowed && behind.committed >= goal) {
        await leader.client.call(({ kv }) => kv.deleteRange({ key: NO_SUCH_KEY }));
        nudgedAt = snapshotAt;
        const text = `${behind.member.name} had taken a raft snapshot, so an entry that changes nothing was sent after it.`;
        cluster.emit({ type: 'workaround', kind: 'extra-entry', text });
      }
      throw new NotYet(`${behind.member.name} had applied ${behind.applied} of ${goal}`);
    }
    cluster.lastLeader = leader;
    for (const { member, applied } of all) {
      member.applied = applied;
      member.caughtUpAt = askedAt;
    }
    cluster.ledger.confirm(target);
    return { leader, revision: Math.min(...all.map((it) => it.revision)) };
  });
}

/** With no quorum there is nothing to wait for: the plan says so, and a later step restores it. */
export async function waitForStable(cluster: Cluster): Promise<Agreement | undefined> {
  if (!cluster.hasQuorum) return undefined;
  await awaitServing(cluster);
  return awaitAgreement(cluster);
}
