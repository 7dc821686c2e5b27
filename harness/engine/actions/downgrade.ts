import type { ActionOf } from '../../model/plan.ts';
import { applyOnce } from '../change.ts';
import type { Cluster } from '../cluster.ts';
import { awaitAgreement } from '../conditions.ts';

export async function setDowngrade(
  cluster: Cluster,
  action: ActionOf<'downgrade' | 'cancel-downgrade'>,
): Promise<void> {
  const via = cluster.member(action.via);
  const enabled = action.do === 'downgrade';
  await applyOnce(cluster, {
    wanted: `the downgrade to be ${enabled ? 'enabled' : 'cancelled'}`,
    via,
    send: () =>
      (enabled ? via.client.enableDowngrade(action.to) : via.client.cancelDowngrade()).then(
        () => true,
      ),
    lookUp: async () => {
      const reply = await via.connection.askPeer((port) => port.get('/downgrade/enabled', 2000));
      return reply.trim() === String(enabled) || undefined;
    },
  });
  await awaitAgreement(cluster);
}
