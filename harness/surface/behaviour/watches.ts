// What watches deliver while they are live, behind, too slow, or many on one stream.
import type { Cluster } from '../../engine/cluster.ts';
import type { ApiStream } from '../../etcd/client/client.ts';
import { bodiesIn, type Body, showDatum } from '../../model/api/body.ts';
import { forEachAtOnce } from '../../util/async.ts';
import { count } from '../../util/wording.ts';
import { CALL, readUntil } from '../cluster.ts';
import { type Experiment, first, repliesUntil, send, type Series } from './experiment.ts';

/** The key `z` is written last, so that no experiment has to take silence for the end. */
const ALL = { key: 'a', range_end: '{' };
const END = 'z';

/** etcd sends a watch that is behind at most 1000 revisions at a time. */
const MANY = 1100;

const eventsIn = (replies: Body[]): Body[] => replies.flatMap((it) => bodiesIn(it.events));
const kvOf = (event: Body): Body => bodiesIn(event.kv)[0] ?? {};

async function create(stream: ApiStream, request: Body): Promise<Body> {
  stream.write({ create_request: request });
  return (await repliesUntil(stream, (it) => it.created)).at(-1) ?? {};
}

export async function watch(cluster: Cluster, request: Body): Promise<ApiStream> {
  const stream = await first(cluster).client.open('Watch', CALL.timeoutMs);
  await create(stream, request);
  return stream;
}

/** Clears the keys, and gives the revision that the next write will have. */
async function nextRevision(cluster: Cluster): Promise<number> {
  const { header } = await send(cluster, 'DeleteRange', ALL);
  return Number(bodiesIn(header)[0]?.revision) + 1;
}

/** Gives all that the stream has delivered, and closes it. The end is put and deleted, to pass either filter. */
async function finish(cluster: Cluster, stream: ApiStream): Promise<Body[]> {
  await send(cluster, 'Put', { key: END });
  await send(cluster, 'DeleteRange', { key: END });
  const replies = await repliesUntil(stream, (it) =>
    eventsIn([it]).some((event) => kvOf(event).key === END),
  );
  stream.cancel();
  return replies.map((it) => ({
    ...it,
    events: eventsIn([it]).filter((e) => kvOf(e).key !== END),
  }));
}

function putAll(cluster: Cluster, keys: string[], value: Body[string]): Promise<Body> {
  return send(cluster, 'Txn', { success: keys.map((key) => ({ request_put: { key, value } })) });
}

function describeEvent(event: Body, firstRevision: number): string {
  const { key, value, mod_revision } = kvOf(event);
  const what =
    event.type === 'DELETE' ? `${showDatum(key)} deleted` : `${showDatum(key)}=${showDatum(value)}`;
  const before = bodiesIn(event.prev_kv).map((it) => ` from ${showDatum(it.value)}`);
  return `${what}${before.join('')} in write ${Number(mod_revision) - firstRevision + 1}`;
}

function liveEvents(what: string, request: (next: number) => Body): Experiment {
  return {
    title: `the list of live events of a watch ${what}`,
    how: `Watch ${what}, put a, put a and b in one txn, and delete both.`,
    async run(cluster) {
      const next = await nextRevision(cluster);
      const stream = await watch(cluster, { ...ALL, ...request(next) });
      await putAll(cluster, ['a'], 'old');
      await putAll(cluster, ['a', 'b'], 'new');
      await send(cluster, 'DeleteRange', ALL);
      const events = eventsIn(await finish(cluster, stream));
      return events.map((it) => describeEvent(it, next)).join(', ') || 'empty';
    },
  };
}

async function repliesOfTxn(cluster: Cluster): Promise<string> {
  const stream = await watch(cluster, ALL);
  const keys = Array.from({ length: 128 }, (_, index) => `a${index}`);
  await putAll(cluster, keys, '1');
  const sizes = (await finish(cluster, stream)).map((it) => eventsIn([it]).length).filter(Boolean);
  return `${count(sizes.length, 'message')} of up to ${count(Math.max(0, ...sizes), 'event')}`;
}

async function overlapping(cluster: Cluster): Promise<string> {
  const keys = ['a', 'b', 'c', 'd', 'e', 'f'];
  const ranges = ['ag', 'ac', 'be', 'be', 'cd', 'df', 'd', 'eg'];
  const stream = await watch(cluster, { key: END });
  const ids = [];
  for (const [key, range_end] of ranges)
    ids.push((await create(stream, { key, range_end })).watch_id);
  for (const watch_id of [ids[0], ids[2]]) {
    stream.write({ cancel_request: { watch_id } });
    await repliesUntil(stream, (it) => it.canceled);
  }
  await putAll(cluster, keys, '1');
  const replies = await finish(cluster, stream);
  const keysOf = (id: Body[string]): string =>
    eventsIn(replies.filter((it) => it.watch_id === id))
      .map((it) => showDatum(kvOf(it).key))
      .join('');
  return ids.map((it) => keysOf(it) || 'none').join(', ');
}

async function takenId(cluster: Cluster): Promise<string> {
  const request = { key: 'a', watch_id: 7 };
  const stream = await watch(cluster, request);
  const { canceled, cancel_reason } = await create(stream, request);
  stream.cancel();
  return canceled ? showDatum(cancel_reason).replaceAll('"', '') : 'success';
}

function describeMany(replies: Body[]): string {
  const revisions = eventsIn(replies).map((it) => Number(kvOf(it).mod_revision));
  const isInOrder = revisions.every((it, index) => it === (revisions[0] ?? 0) + index);
  return `${count(revisions.length, 'event')} ${isInOrder ? 'in order' : 'with a gap or out of order'}`;
}

async function backlog(cluster: Cluster): Promise<string> {
  const start_revision = await nextRevision(cluster);
  const slow = await watch(cluster, ALL);
  const keys = Array.from({ length: MANY }, (_, index) => `a${index}`);
  const value = { repeat: 'x', times: 1000 };
  await forEachAtOnce(keys, 50, async (key) => {
    await send(cluster, 'Put', { key, value });
  });
  const ofSlow = describeMany(await finish(cluster, slow));
  const late = await watch(cluster, { ...ALL, start_revision });
  return `${ofSlow} for the first, ${describeMany(await finish(cluster, late))} for the second`;
}

async function fragments(cluster: Cluster): Promise<string> {
  const start_revision = await nextRevision(cluster);
  for (const key of ['a', 'b', 'c']) await putAll(cluster, [key], { repeat: 'x', times: 800_000 });
  const deliver = async (fragment: boolean): Promise<string> => {
    const stream = await watch(cluster, { ...ALL, start_revision, fragment });
    const replies = await finish(cluster, stream);
    const how = replies.some((it) => it.fragment) ? 'in fragments' : 'whole';
    return `${count(eventsIn(replies).length, 'event')} ${how}`;
  };
  // etcd sends a history whole if it is ready before the watch's creation has been answered.
  const asked = await readUntil(
    cluster,
    () => deliver(true),
    (it) => it.endsWith('fragments'),
  );
  return `${asked} if asked, else ${await deliver(false)}`;
}

export const WATCHES: Series = {
  experiments: [
    liveEvents('with prev_kv', () => ({ prev_kv: true })),
    liveEvents('without puts', () => ({ filters: ['NOPUT'] })),
    liveEvents('without deletions', () => ({ filters: ['NODELETE'] })),
    liveEvents('from a future revision', (next) => ({ start_revision: next + 1 })),
    {
      title: 'the delivery of one txn to a watch',
      how: 'Watch a range, and put 128 keys of it in one txn.',
      run: repliesOfTxn,
    },
    {
      title: 'the list of keys that each of eight overlapping watches sees',
      how: 'On one stream, watch a to g, a to c, b to e twice, c to d, d to f, d alone, and e to g. Cancel the first and the third, and put a to f.',
      run: overlapping,
    },
    {
      title: 'the answer to a watch whose id is taken',
      how: 'Create two watches with one watch_id on one stream.',
      run: takenId,
    },
    {
      title: 'the delivery of a backlog to a slow watch and to a late one',
      how: `Open a watch, and read it only after ${MANY} puts. Then watch from the first of them.`,
      run: backlog,
    },
    {
      title: 'the delivery of a large history to a watch',
      how: 'Put three values of 800 kB, and watch from before them, with and without `fragment`.',
      run: fragments,
    },
  ],
};
