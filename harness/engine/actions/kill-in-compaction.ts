// SIGKILL while a member's `db` file shows a compaction that is partly done.
import { setImmediate } from 'node:timers/promises';
import { unlessItSays } from '../../etcd/client/errors.ts';
import { KeepsChanging, readBuckets } from '../../etcd/disk/bolt.ts';
import { compactionIn } from '../../etcd/disk/contents.ts';
import { compactionBatchOf } from '../../etcd/flags.ts';
import { startClock } from '../../util/clock.ts';
import type { Cluster } from '../cluster.ts';
import { awaitAgreement } from '../conditions.ts';
import { RetryableError } from '../errors.ts';
import { FILLER_KEY } from '../keys.ts';
import type { Member } from '../member.ts';

/** etcd pauses for 10 ms after each batch, so this many leave time for the kill. */
const BATCHES = 20;
const MOST_FILLERS = 100_000;
const PUTS_IN_A_TXN = 100;

export async function killWhileCompacting(
  cluster: Cluster,
  victim: Member,
  via: Member,
): Promise<void> {
  const revision = await lengthenHistory(cluster, via, BATCHES * compactionBatchOf(victim.flags));
  const compact = () =>
    via.client.call(({ kv }) => kv.compact({ revision })).catch(unlessItSays('has been compacted'));
  await cluster.until('a compaction', compact, via);
  cluster.compactedAt = revision;
  await awaitFirstBatch(cluster, victim, revision);
  await victim.end('killed');
  if (compactionIn(readBuckets(victim.dbFile, ['meta'])).finished >= revision)
    throw new RetryableError(`${victim.name} had finished its compaction before it was killed`);
}

/** Writes until there are so many changes to compact, and gives the revision of the last. */
async function lengthenHistory(cluster: Cluster, via: Member, changes: number): Promise<number> {
  const { revision } = await awaitAgreement(cluster);
  const lacking = Math.min(changes, MOST_FILLERS) - (revision - cluster.compactedAt);
  const length = Math.min(PUTS_IN_A_TXN, Number(via.flags['max-txn-ops'] ?? Infinity));
  const success = Array.from({ length }, (_, index) => ({
    request_put: { key: Buffer.from(`${FILLER_KEY}/${index}`) },
  }));
  const write = () => via.client.call(({ kv }) => kv.txn({ success }));
  for (let written = 0; written < lacking; written += length)
    await cluster.until('a write to be acknowledged', write, via);
  return (await awaitAgreement(cluster)).revision;
}

/** A member commits once as it takes a compaction on, and then after each batch. */
async function awaitFirstBatch(cluster: Cluster, victim: Member, revision: number): Promise<void> {
  const { limitMs } = cluster.timeout();
  const clock = startClock();
  let begunIn: bigint | undefined;
  const hasCommittedBatch = (): boolean => {
    try {
      const database = readBuckets(victim.dbFile, ['meta']);
      const { scheduled, finished } = compactionIn(database);
      if (scheduled >= revision) begunIn ??= database.transaction;
      return finished >= revision || database.transaction > (begunIn ?? Infinity);
    } catch (error) {
      if (error instanceof KeepsChanging) return false;
      throw error;
    }
  };
  try {
    // The whole compaction may take 200 ms, so there is no pause between two looks.
    while (clock.elapsedMs() < limitMs) {
      await setImmediate();
      cluster.signal.throwIfAborted();
      if (hasCommittedBatch()) return;
    }
  } finally {
    clock.stop();
  }
  throw new RetryableError(`${victim.name} had not begun its compaction after ${limitMs / 1000} s`);
}
