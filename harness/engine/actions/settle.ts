import { EtcdError } from '../../etcd/errors.ts';
import { has } from '../../model/features.ts';
import { storageDue } from '../../model/observation.ts';
import type { ActionOf } from '../../model/plan.ts';
import { type Minor, minorOf } from '../../model/version.ts';
import type { Cluster } from '../cluster.ts';
import { awaitAgreement, awaitCalm, listOf, strangersIn, versionsOf } from '../conditions.ts';
import type { Member } from '../member.ts';
import { observe } from '../observe.ts';
import { NotYet } from '../wait.ts';
import { awaitEndOfDowngrade } from './downgrade.ts';

export async function settle(
  cluster: Cluster,
  { checkpoint, due }: ActionOf<'settle'>,
): Promise<void> {
  const calm = await awaitCalm(cluster);
  if (!calm) return observe(cluster, { checkpoint });

  const isDue = due !== undefined && (await reachesEveryMember(cluster, calm.leader));
  if (isDue) await awaitVersions(cluster, calm.leader, due);
  await awaitEndOfDowngrade(cluster, calm.leader);
  // Copied first: a write acknowledged after the members have caught up may not be everywhere yet.
  const ledger = cluster.ledger.copy();
  const { revision } = await awaitAgreement(cluster);
  await observe(cluster, {
    checkpoint,
    due: isDue ? due : undefined,
    applied: { ledger, revision },
  });
}

/** A leader that lists a member which does not exist will never raise the cluster version. */
async function reachesEveryMember(cluster: Cluster, leader: Member): Promise<boolean> {
  const list = await cluster.until('a member list', () => listOf(leader), leader);
  return strangersIn(cluster, list).length === 0;
}

async function awaitVersions(cluster: Cluster, leader: Member, due: Minor): Promise<void> {
  const { cluster: version = '' } = await cluster.until(
    'a version',
    () => versionsOf(leader),
    leader,
  );
  if (cluster.isFast && minorOf(version) !== due) await hastenVersionCheck(cluster, leader);

  const check = async (member: Member): Promise<void> => {
    const { cluster: version = '', storage } = await versionsOf(member);
    if (minorOf(version) !== due) throw new NotYet(`${member.name} at cluster version ${version}`);
    if (storage !== undefined && minorOf(storage) !== storageDue(due)) {
      throw new NotYet(`${member.name} at storage version ${storage}`);
    }
  };
  await cluster.until(`cluster version ${due}`, () => Promise.all(cluster.running.map(check)));
}

/** The leader looks at its members' versions every 4 s, and at the start of a term. */
async function hastenVersionCheck(cluster: Cluster, leader: Member): Promise<void> {
  const heir = cluster.running.findLast(
    (it) => it !== leader && !it.learner && it.version && has(it.version, 'versionCheckOnNewTerm'),
  );
  if (!heir) return;
  try {
    await leader.client.moveLeader(heir.knownId);
    const text = `Leadership was moved to ${heir.name}, to have the cluster version checked at once.`;
    cluster.emit({ type: 'shortcut', text });
  } catch (error) {
    // The plan did not ask for this move, so its refusal is no failure: the check comes anyway.
    if (!(error instanceof EtcdError)) throw error;
  }
}
