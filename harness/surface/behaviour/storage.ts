// What the store does with more keys than etcd handles in one batch, and with damaged files.
import { open, stat } from 'node:fs/promises';
import type { Cluster } from '../../engine/cluster.ts';
import { alarmsIn } from '../../etcd/alarms.ts';
import { NotYet } from '../../etcd/client/errors.ts';
import { bodiesIn, showDatum } from '../../model/api/body.ts';
import { spellingIn } from '../../model/version-table.ts';
import { digestOf } from '../../util/hash.ts';
import { count } from '../../util/wording.ts';
import { CALL, readUntil } from '../cluster.ts';
import { type Experiment, first, restart, send, type Series } from './experiment.ts';

/** A start and a defragmentation take 10000 keys at a time, and a compaction 1000. */
const TXNS = 90;
const KEYS_IN_A_TXN = 128;
const ALL = { key: '/many/', range_end: '/many0' };
const WRITE_MANY = `Put ${TXNS * KEYS_IN_A_TXN} keys, change some and delete others`;

async function writeMany(cluster: Cluster): Promise<void> {
  const putBatch = (batch: number, value: string) => {
    const success = Array.from({ length: KEYS_IN_A_TXN }, (_, index) => ({
      request_put: { key: `${ALL.key}${100 + batch}/${index}`, value },
    }));
    return send(cluster, 'Txn', { success });
  };
  for (let batch = 0; batch < TXNS; batch++) await putBatch(batch, 'first');
  for (let batch = 0; batch < 10; batch++) await putBatch(batch, 'second');
  await send(cluster, 'DeleteRange', { key: `${ALL.key}105`, range_end: `${ALL.key}115` });
}

async function compact(cluster: Cluster): Promise<void> {
  const { revision } = await first(cluster).client.status(CALL.timeoutMs);
  await send(cluster, 'Compact', { revision, physical: true });
}

function manyKeys(after: string, act: (cluster: Cluster) => Promise<unknown>): Experiment {
  return {
    title: `the content of a large store after ${after}`,
    how: `${WRITE_MANY}, and read them all after ${after}.`,
    async run(cluster) {
      await act(cluster);
      const kvs = bodiesIn((await send(cluster, 'Range', ALL)).kvs);
      return `${count(kvs.length, 'key')} with the digest ${digestOf(JSON.stringify(kvs))}`;
    },
  };
}

async function shrinking(cluster: Cluster): Promise<string> {
  const size = async (): Promise<number> => Number((await send(cluster, 'Status')).dbSize);
  const before = await size();
  await send(cluster, 'DeleteRange', ALL);
  // The deletions at the very revision of a compaction are kept.
  await send(cluster, 'Put', { key: '/after' });
  await compact(cluster);
  await send(cluster, 'Defragment');
  return (await size()) < before / 4 ? 'far smaller' : 'much the same';
}

async function walOf(cluster: Cluster): Promise<string> {
  const { lastSegmentIn } = await import('../../etcd/disk/data-dir.ts');
  return lastSegmentIn(first(cluster).dataDir) ?? '';
}

async function modes(cluster: Cluster): Promise<string> {
  const { dataDir, dbFile } = first(cluster);
  const files = await Promise.all([dataDir, dbFile, await walOf(cluster)].map((it) => stat(it)));
  return files.map(({ mode }) => (mode & 0o777).toString(8)).join(', ');
}

const [INTACT, DAMAGED] = ['an intact value', 'a damaged value'];

/** The files of a new member have all their content within so many bytes. */
const FILE_START = 1 << 20;

async function damage(path: string): Promise<void> {
  const file = await open(path, 'r+');
  try {
    const { buffer } = await file.read(Buffer.alloc(FILE_START), 0, FILE_START, 0);
    for (let at; (at = buffer.indexOf(INTACT)) >= 0;) {
      buffer.write(DAMAGED, at);
      await file.write(DAMAGED, at);
    }
  } finally {
    await file.close();
  }
}

async function startOnDamagedWal(cluster: Cluster): Promise<string> {
  const member = first(cluster);
  for (const value of [INTACT, 'the next']) await send(cluster, 'Put', { key: 'a', value });
  await member.end('killed');
  await damage(await walOf(cluster));
  member.mustFail = true;
  await member.launch({ member: member.name, version: member.version ?? '', flags: member.flags });
  const hasEnded = (): boolean => member.state !== 'running';
  await cluster.until('it to serve or exit', () => {
    if (!hasEnded() && !member.isServing) throw new NotYet('it was still starting');
  });
  return hasEnded() ? 'an exit' : 'a start as usual';
}

async function alarmOfCorruption(cluster: Cluster): Promise<string> {
  const other = cluster.member('m2');
  await cluster.until('a put', () => other.client.put('a', INTACT));
  await restart(cluster, other, { whileStopped: () => damage(other.dbFile) });
  // A status needs no quorum, which two members lose whenever either stalls.
  const alarm = async (): Promise<string> =>
    alarmsIn(showDatum((await send(cluster, 'Status')).errors))[0]?.type ?? 'no alarm';
  return readUntil(cluster, alarm, (it) => it === 'CORRUPT');
}

export const LARGE_STORE: Series = {
  experiments: [
    manyKeys('a restart', async (cluster) => {
      await writeMany(cluster);
      await restart(cluster, first(cluster));
    }),
    manyKeys('a compaction, a defragmentation and a restart', async (cluster) => {
      await compact(cluster);
      await send(cluster, 'Defragment');
      await restart(cluster, first(cluster));
    }),
    {
      title: 'the size of a store that has been emptied and defragmented',
      how: `${WRITE_MANY}. Then delete all, compact and defragment.`,
      run: shrinking,
    },
    {
      title: 'the list of modes of the data directory, the store and the WAL',
      how: 'Start etcd, defragment it, and look at its files.',
      run: modes,
    },
  ],
};

export const DAMAGED_WAL: Series = {
  experiments: [
    {
      title: 'the result of a start on a damaged WAL',
      how: 'Put two values, kill etcd, change some bytes of the first in the WAL, and start etcd.',
      run: startOnDamagedWal,
    },
  ],
};

export const DAMAGED_STORE: Series = {
  cluster: (version) => ({ size: 2, flags: { [spellingIn(version, 'corrupt-check-time')]: '1s' } }),
  experiments: [
    {
      title: 'the alarm that a damaged store raises',
      how: "Run two members with --corrupt-check-time=1s, and change a value in a stopped member's `db` file.",
      run: alarmOfCorruption,
    },
  ],
};
