// What leases do over time, and what locks and elections do for a second caller.
import type { Cluster } from '../../engine/cluster.ts';
import { endOf } from '../../etcd/client/client.ts';
import { bodiesIn, type Body, showDatum } from '../../model/api/body.ts';
import { CALL } from '../cluster.ts';
import { comesTrue, first, repliesUntil, send, type Series } from './experiment.ts';

const LONG_TTL = 600;
const SHORT_TTL = 2;

async function grant(cluster: Cluster, TTL = LONG_TTL): Promise<Body[string]> {
  return (await send(cluster, 'LeaseGrant', { TTL })).ID;
}

async function keysUnder(cluster: Cluster, key: string): Promise<number> {
  const { count = 0 } = await send(cluster, 'Range', { key, range_end: endOf(key).toString() });
  return Number(count);
}

async function expiry(cluster: Cluster): Promise<string> {
  const began = performance.now();
  const lease = await grant(cluster, SHORT_TTL);
  const puts = ['/short/a', '/short/b'].map((key) => ({ request_put: { key, lease } }));
  // On a machine that stalls, the lease may run out before its keys are written.
  await send(cluster, 'Txn', { success: puts }).catch((error: unknown) => {
    if (performance.now() - began < SHORT_TTL * 1000) throw error;
  });
  if (!(await comesTrue(cluster, async () => (await keysUnder(cluster, '/short/')) === 0)))
    return 'kept';
  return performance.now() - began < SHORT_TTL * 1000 ? 'deleted early' : 'deleted, and not early';
}

async function renewal(cluster: Cluster): Promise<string> {
  const ID = await grant(cluster);
  const secondsUsed = async (): Promise<number> =>
    LONG_TTL - Number((await send(cluster, 'LeaseTimeToLive', { ID })).TTL);
  if (!(await comesTrue(cluster, async () => (await secondsUsed()) >= 3))) return 'never counted';
  const began = performance.now();
  const stream = await first(cluster).client.open('LeaseKeepAlive', CALL.timeoutMs);
  stream.write({ ID });
  await repliesUntil(stream, () => true);
  // etcd rounds the time that is left down to a whole second.
  const used = (await secondsUsed()) - 1;
  return used <= (performance.now() - began) / 1000 ? 'renewed' : 'not renewed';
}

/** Two callers ask for one name, and then the first gives way. */
async function contest(
  cluster: Cluster,
  rpc: 'Lock' | 'Campaign',
  giveWay: (reply: Body, lease: Body[string]) => Promise<unknown>,
): Promise<string> {
  const [lease, otherLease] = [await grant(cluster), await grant(cluster)];
  const name = `/contest/${showDatum(lease).replaceAll('"', '')}`;
  const held = await send(cluster, rpc, { name, lease });
  const second = { isAnswered: false };
  const waiting = send(cluster, rpc, { name, lease: otherLease }).finally(() => {
    second.isAnswered = true;
  });
  const release = async (): Promise<string> => {
    await comesTrue(cluster, async () => second.isAnswered || (await keysUnder(cluster, name)) > 1);
    // These give an answer that is already on its way the time to arrive.
    for (const key of ['/a', '/b', '/c']) await send(cluster, 'Put', { key });
    if (second.isAnswered) return 'let in at once';
    await giveWay(held, lease);
    return 'let in afterwards';
  };
  return (await Promise.all([release(), waiting]))[0];
}

async function observation(cluster: Cluster): Promise<string> {
  const name = '/observed';
  const campaign = async (value: string): Promise<Body> =>
    send(cluster, 'Campaign', { name, value, lease: await grant(cluster) });
  const { leader } = await campaign('first');
  const stream = await first(cluster).client.open('Observe', CALL.timeoutMs);
  stream.write({ name });
  stream.end();
  const next = async (): Promise<string> =>
    showDatum(bodiesIn((await stream.next())?.kv)[0]?.value);
  const seen = [await next()];
  await send(cluster, 'Proclaim', { leader, value: 'proclaimed' });
  seen.push(await next());
  await send(cluster, 'Resign', { leader });
  await campaign('second');
  return [...seen, await next()].join(', ');
}

export const LEASES: Series = {
  experiments: [
    {
      title: 'the fate of the keys of a lease that runs out',
      how: `Put two keys with a lease of ${SHORT_TTL} s, and read them until they are gone.`,
      run: expiry,
    },
    {
      title: 'the time that a lease has left after a keep-alive',
      how: 'Let a lease run for 3 s, send LeaseKeepAlive, and ask LeaseTimeToLive.',
      run: renewal,
    },
    {
      title: 'the fate of a caller who waits for an Unlock',
      how: 'Call Lock on one name with two leases, and then Unlock the first.',
      run: (cluster) => contest(cluster, 'Lock', ({ key }) => send(cluster, 'Unlock', { key })),
    },
    {
      title: "the fate of a caller who waits until a lock's lease is revoked",
      how: 'Call Lock on one name with two leases, and then revoke the first.',
      run: (cluster) => contest(cluster, 'Lock', (_, ID) => send(cluster, 'LeaseRevoke', { ID })),
    },
    {
      title: 'the fate of a candidate who waits for a Resign',
      how: 'Call Campaign on one name with two leases, and then Resign the first.',
      run: (cluster) =>
        contest(cluster, 'Campaign', ({ leader }) => send(cluster, 'Resign', { leader })),
    },
    {
      title: 'the list of values that an observer of an election gets',
      how: 'Call Campaign, Observe, Proclaim, Resign, and Campaign again.',
      run: observation,
    },
  ],
};
