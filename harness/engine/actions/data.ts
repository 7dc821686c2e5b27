import { join } from 'node:path';
import pLimit from 'p-limit';
import { count } from '../../util/wording.ts';
import type { Cluster, Handler } from '../cluster.ts';
import { awaitAgreement } from '../conditions.ts';
import { StepFailure } from '../errors.ts';
import type { Write } from '../ledger.ts';
import type { Member } from '../member.ts';
import { NotYet } from '../wait.ts';
import { clientFor } from './auth.ts';

const WRITES_AT_ONCE = 50;

/** Gives its revision. */
function write(cluster: Cluster, via: Member, { key, value }: Write, as?: string): Promise<number> {
  const send = (): Promise<number> => clientFor(cluster, via, as).put(key, value);
  return cluster.until('a write to be acknowledged', send, via);
}

export const put: Handler<'put'> = async (cluster, action) => {
  const via = cluster.member(action.member);
  const writes = Array.from({ length: action.count }, () => cluster.ledger.nextWrite());
  await pLimit(WRITES_AT_ONCE).map(writes, async (what) => {
    cluster.ledger.acknowledge({ what, revision: await write(cluster, via, what, action.as) });
  });
  await awaitAgreement(cluster);
};

/** Twice the largest default `snapshot-count`. */
const MOST_FILLER_WRITES = 200_000;

export const snapshot: Handler<'snapshot'> = async (cluster, { member }) => {
  const via = cluster.member(member);
  const since = performance.now();
  const isPending = (it: Member): boolean => (it.log.timeOf('savedSnapshot') ?? 0) < since;
  for (let written = 0; cluster.running.some(isPending); written += WRITES_AT_ONCE) {
    if (written >= MOST_FILLER_WRITES) {
      throw new StepFailure('unmet', `${written} writes brought no snapshot: lower snapshot-count`);
    }
    const fill = () => write(cluster, via, { key: '/etcd-repro/filler', value: '' });
    await Promise.all(Array.from({ length: WRITES_AT_ONCE }, fill));
  }
  await awaitAgreement(cluster);
};

export const backup: Handler<'backup'> = async (cluster, { member }) => {
  const via = cluster.member(member);
  const file = join(cluster.site.folder, `backup-${via.name}.db`);
  await awaitAgreement(cluster);
  const ledger = cluster.ledger.carryOver();
  await cluster.until('a backup', () => via.client.saveDatabase(file), via);
  cluster.backup = { file, ledger, login: cluster.login, downgradingTo: cluster.downgradingTo };
};

export const awaitLog: Handler<'await-log'> = (cluster, { text }) => {
  return cluster.until(`a log line with "${text}"`, () => {
    const isLogged = cluster.running.some(({ log }) => log.lines.some((it) => it.includes(text)));
    if (!isLogged) throw new NotYet('none');
  });
};
