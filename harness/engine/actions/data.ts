import { join } from 'node:path';
import pLimit from 'p-limit';
import { count } from '../../util/wording.ts';
import type { Cluster, Handler } from '../cluster.ts';
import { awaitAgreement } from '../conditions.ts';
import { StepFailure } from '../errors.ts';
import { KEY_PREFIX } from '../ledger.ts';
import type { Member } from '../member.ts';
import { NotYet } from '../wait.ts';
import { clientFor } from './auth.ts';

const WRITES_AT_ONCE = 50;

async function write(
  cluster: Cluster,
  via: Member,
  key: string,
  value: string,
  as?: string,
): Promise<void> {
  await cluster.until(
    'a write to be acknowledged',
    () => clientFor(cluster, via, as).put(key, value),
    via,
  );
}

export const put: Handler<'put'> = async (cluster, action) => {
  const via = cluster.member(action.member);
  const writes = Array.from({ length: action.count }, () => cluster.ledger.nextWrite());
  await pLimit(WRITES_AT_ONCE).map(writes, async (it) => {
    await write(cluster, via, it.key, it.value, action.as);
    cluster.ledger.acknowledge(it);
  });
  await awaitAgreement(cluster);
};

/** From here on, only the writes that this member still holds must read back. */
export async function writeOffLosses(cluster: Cluster, member: Member): Promise<void> {
  const held = await cluster.until('a read', () => member.client.readLocal(KEY_PREFIX), member);
  const lost = cluster.ledger.forgetAllBut(held);
  if (lost === 0) return;
  const text = `${member.name} lacks ${count(lost, 'acknowledged write')}, as a forced start allows.`;
  cluster.emit({ type: 'note', text });
}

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
    const fill = (): Promise<void> => write(cluster, via, '/etcd-repro/filler', '');
    await Promise.all(Array.from({ length: WRITES_AT_ONCE }, fill));
  }
  await awaitAgreement(cluster);
};

export const backup: Handler<'backup'> = async (cluster, { member }) => {
  const via = cluster.member(member);
  const file = join(cluster.site.folder, `backup-${via.name}.db`);
  const ledger = cluster.ledger.copy();
  await awaitAgreement(cluster);
  await cluster.until('a backup', () => via.client.saveDatabase(file), via);
  cluster.backup = { file, ledger, login: cluster.login, downgradingTo: cluster.downgradingTo };
};

export const awaitLog: Handler<'await-log'> = (cluster, { text }) => {
  return cluster.until(`a log line with "${text}"`, () => {
    const isLogged = cluster.running.some(({ log }) => log.lines.some((it) => it.includes(text)));
    if (!isLogged) throw new NotYet('none');
  });
};
