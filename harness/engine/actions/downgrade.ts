import type { ActionOf, Launch } from '../../model/plan.ts';
import type { Flags } from '../../model/settings.ts';
import { atLeast, minorOf } from '../../model/version.ts';
import { applyOnce } from '../change.ts';
import type { Cluster } from '../cluster.ts';
import { awaitAgreement } from '../conditions.ts';
import type { Member } from '../member.ts';
import { NotYet } from '../wait.ts';

const CHECK_TIME = 'downgrade-check-time';

export async function setDowngrade(
  cluster: Cluster,
  action: ActionOf<'downgrade' | 'cancel-downgrade'>,
): Promise<void> {
  const via = cluster.member(action.via);
  const to = action.do === 'downgrade' ? action.to : undefined;
  const enabled = to !== undefined;
  await applyOnce(cluster, {
    wanted: `the downgrade to be ${enabled ? 'enabled' : 'cancelled'}`,
    via,
    send: () =>
      (enabled ? via.client.enableDowngrade(to) : via.client.cancelDowngrade()).then(() => true),
    lookUp: async () => (await isDowngrading(via)) === enabled || undefined,
  });
  cluster.downgradingTo = to;
  await awaitAgreement(cluster);
}

/**
 * The leader ends a downgrade some time after the last member has gone down. A member that is
 * upgraded before then keeps it open for good, and the cluster version never rises again.
 */
export async function awaitEndOfDowngrade(cluster: Cluster, leader: Member): Promise<void> {
  const isDown = ({ state, version = '' }: Member): boolean =>
    state === 'running' && minorOf(version) === cluster.downgradingTo;
  if (!cluster.members.every(isDown)) return;
  await cluster.until('the downgrade to end', async () => {
    if (await isDowngrading(leader)) throw new NotYet('it was still enabled');
  });
  cluster.downgradingTo = undefined;
}

/** By default the leader looks every 5 s whether a downgrade is over. */
export function downgradePace(cluster: Cluster, { version, flags = {} }: Partial<Launch>): Flags {
  const hasOwnPace = Object.keys(flags).some((it) => it.endsWith(CHECK_TIME));
  if (!version || minorOf(version) !== cluster.downgradingTo || !cluster.isFast || hasOwnPace) {
    return {};
  }
  return { [atLeast(version, '3.6.0') ? CHECK_TIME : `experimental-${CHECK_TIME}`]: '100ms' };
}

async function isDowngrading(member: Member): Promise<boolean> {
  const reply = await member.connection.askPeer((port) => port.get('/downgrade/enabled', 2000));
  return reply.trim() === 'true';
}
