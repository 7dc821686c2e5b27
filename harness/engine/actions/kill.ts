// SIGKILL, perhaps at a moment that is seen to be in the middle of something.
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { endOf } from '../../etcd/client/client.ts';
import { EtcdError, NotYet } from '../../etcd/client/errors.ts';
import { readBuckets } from '../../etcd/disk/bolt.ts';
import type { ActionOf } from '../../model/plan.ts';
import type { Activity } from '../../model/steps/faults.ts';
import type { Cluster, Handler } from '../cluster.ts';
import { waitForStable } from '../conditions.ts';
import { RetryableError } from '../errors.ts';
import { KEY_PREFIX } from '../keys.ts';
import type { Member } from '../member.ts';
import { originOfJoiner } from './join.ts';

type Killer = (cluster: Cluster, victim: Member, action: ActionOf<'kill'>) => Promise<void>;

/** A voter that outlives the victim, if there is one. */
function contactBeside(cluster: Cluster, victim: Member): Member {
  return cluster.majorityVoters.findLast((it) => it !== victim) ?? victim;
}

const WRITERS = 8;
/** More than two of the store's commits, which come every 100 ms. */
const LOAD_MS = 250;

/** Each write first compares every key that steps have written, so it is slow to apply. */
const whileWriting: Killer = async (cluster, victim) => {
  const via = contactBeside(cluster, victim);
  const { client } = via;
  const range = { key: Buffer.from(KEY_PREFIX), range_end: endOf(KEY_PREFIX) };
  const compare = [
    {
      ...range,
      target: 'Mod',
      result: 'Less',
      mod_revision: Number.MAX_SAFE_INTEGER,
    } as const,
  ];
  let firstAt: number | undefined;
  let trouble = 'no reply';
  const isOver = (): boolean => victim.ending !== undefined || cluster.signal.aborted;
  const write = async (): Promise<void> => {
    while (!isOver()) {
      const what = cluster.ledger.nextWrite();
      const success = [
        { request_put: { key: Buffer.from(what.key), value: Buffer.from(what.value) } },
      ];
      try {
        const { succeeded, header } = await client.call(({ kv }) => kv.txn({ compare, success }));
        if (succeeded) cluster.ledger.acknowledge({ what, revision: Number(header.revision) });
        firstAt ??= performance.now();
      } catch (error) {
        if (!(error instanceof EtcdError)) throw error;
        if (error.kind === 'refused') return void (trouble = error.message);
      }
    }
  };
  const writers = Promise.all(Array.from({ length: WRITERS }, write));
  const isLoaded = (): void => {
    if (performance.now() - (firstAt ?? Infinity) < LOAD_MS) throw new NotYet(trouble);
  };
  await Promise.all([
    writers,
    cluster.until('writes under load', isLoaded, via).then(() => victim.end('killed')),
  ]);
};

const whileCompacting: Killer = async (cluster, victim) => {
  // This loads protobufjs, which would slow the start of every run.
  const { killWhileCompacting } = await import('./kill-in-compaction.ts');
  await killWhileCompacting(cluster, victim, contactBeside(cluster, victim));
};

const MOST_DEFRAGS = 200;

/** It is frozen once its new database has data, and killed only if that has not replaced the old. */
const whileDefragmenting: Killer = async (cluster, victim) => {
  const folder = dirname(victim.dbFile);
  const earlier = readdirSync(folder).filter((it) => it.startsWith('db.tmp.'));
  const isHalfWay = (): boolean =>
    readdirSync(folder).some(
      (it) => it.startsWith('db.tmp') && !earlier.includes(it) && hasData(join(folder, it)),
    );
  for (let defrags = 0; defrags < MOST_DEFRAGS; defrags++) {
    const over = new AbortController();
    const send = () => (over.signal.aborted ? undefined : victim.client.defragment());
    const defrag = cluster.until('a defragmentation', send, victim).finally(() => over.abort());
    const killIfHalfWay = async (): Promise<boolean> => {
      while (!over.signal.aborted && !isHalfWay()) await setImmediate();
      await victim.freeze(true);
      const isCaught = isHalfWay();
      over.abort();
      await (isCaught ? victim.end('killed') : victim.freeze(false));
      return isCaught;
    };
    const [isCaught] = await Promise.all([killIfHalfWay(), defrag]);
    if (!isCaught) continue;
    if (isHalfWay()) return;
    break;
  }
  throw new RetryableError(
    `${victim.name} defragmented too fast to be killed at it: write more data first`,
  );
};

function hasData(file: string): boolean {
  try {
    return readBuckets(file, ['cluster']).buckets.size > 0;
  } catch {
    // It is only just made, or just renamed.
    return false;
  }
}

const whileReceiving: Killer = async (cluster, victim, { launch }) => {
  if (!launch) throw new Error('the plan does not say how to start the member');
  victim.origin ??= await originOfJoiner(cluster, launch);
  await victim.launch(launch);
  const hasBegun = (): void => {
    if (victim.log.timeOf('receivingSnapshot') === undefined) throw new NotYet('none');
  };
  await Promise.race([
    victim.log.next('receivingSnapshot'),
    cluster.until('a raft snapshot', hasBegun, victim),
  ]);
  await victim.end('killed');
  if (victim.log.timeOf('appliedSnapshot') !== undefined)
    throw new RetryableError(`${victim.name} had applied its raft snapshot before it was killed`);
};

const KILLERS: Record<Activity, Killer> = {
  writing: whileWriting,
  compacting: whileCompacting,
  defragmenting: whileDefragmenting,
  'receiving-snapshot': whileReceiving,
};

export const kill: Handler<'kill'> = async (cluster, action) => {
  const victim = cluster.member(action.member);
  await (action.while ? KILLERS[action.while](cluster, victim, action) : victim.end('killed'));
  await waitForStable(cluster);
};
