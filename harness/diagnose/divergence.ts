import { isDeepStrictEqual } from 'node:util';
import { symptom } from '../checks/signature.ts';
import { has } from '../model/version-table.ts';
import { groupBy } from '../util/lists.ts';
import { type ClusterFinding, type Diagnosis, findingOf, type OpenQuestion } from './diagnosis.ts';
import type { StoreReading } from './evidence.ts';
import { DIVERGED } from './problems.ts';

/** Groups stores by cluster. Stores that record the same members are of one cluster. */
export function byCluster<T>(
  stores: T[],
  membersOf: (store: T) => { id: string }[],
): [T, ...T[]][] {
  return groupBy(stores, (it) =>
    membersOf(it)
      .map(({ id }) => id)
      .sort()
      .join(),
  );
}

/** Backups that are further apart may be of different days, with a restore between them. */
const MOST_ENTRIES_BETWEEN_BACKUPS = 1000;

export function divergenceAmong(
  backups: StoreReading[],
): Pick<Diagnosis, 'findings' | 'questions'> {
  const [findings, questions]: [ClusterFinding[], OpenQuestion[]] = [[], []];
  for (const stores of byCluster(backups, (it) => it.store.members)) {
    const [{ source, store }] = stores;
    if (store.members.length < 2) continue;
    const sorted = stores.toSorted((a, b) => a.store.index - b.store.index);
    const facts: string[] = [];
    for (const [index, later] of sorted.entries()) {
      const earlier = sorted[index - 1];
      if (!earlier) continue;
      const found = differences(earlier, later);
      const areDirectories = [earlier, later].every((it) => it.kind === 'data-folder');
      if (areDirectories || later.store.index - earlier.store.index <= MOST_ENTRIES_BETWEEN_BACKUPS)
        facts.push(...found);
      else questions.push(...found.map((it) => restoredOrDiverged(later.source, it)));
    }
    const summary = 'These stores cannot come of one raft log';
    if (facts.length > 0)
      findings.push(findingOf(DIVERGED, source, symptom(summary, [], { facts })));
  }
  return { findings, questions };
}

/** A restore at the same addresses keeps the members' ids and restarts the log, which looks like divergence. */
function restoredOrDiverged(source: string, fact: string): OpenQuestion {
  return {
    source,
    text: `${fact} Either the cluster was restored in between, or its members have diverged.`,
    bring: 'a backup of each member, all taken at one time',
  };
}

function differences(earlier: StoreReading, later: StoreReading): string[] {
  const entries = later.store.index - earlier.store.index;
  const say = (what: string, of: (it: StoreReading) => number): string =>
    `${[earlier, later].map((it) => `${it.source} has ${what} ${of(it)} at index ${it.store.index}`).join(', and ')}.`;
  // An entry raises the revision by one at most, and nothing lowers it.
  const growth = later.revision - earlier.revision;
  const [before, after] = [earlier.contents.auth, later.contents.auth];
  // A member that has applied a grant twice drops every later write, and its index stays behind.
  const isAuthAhead = growth > 0 && before.revision > after.revision;
  const auth =
    before.revision === after.revision
      ? `${earlier.source} and ${later.source} have different users or roles after the same changes.`
      : say('auth revision', (it) => it.contents.auth.revision);
  return [
    // A restore sets the index back and keeps the revision, until the member's first entry.
    ...(earlier.store.index > 0 && (growth < 0 || growth > entries)
      ? [say('revision', (it) => it.revision)]
      : []),
    ...(isAuthAhead || (haveOneAuthHistory(earlier, later) && !isDeepStrictEqual(before, after))
      ? [auth]
      : []),
  ];
}

/** Whether both have applied the same changes of users and roles, as far as can be told. */
function haveOneAuthHistory(earlier: StoreReading, later: StoreReading): boolean {
  const { index, clusterVersion = '3.0.0' } = later.store;
  const savesIndex = has(clusterVersion, 'savesIndexAlways');
  if (savesIndex && earlier.store.index === index) return true;
  if (!earlier.authLog || earlier.authLog.lastIndex < index) return false;
  const pending = earlier.authLog.changes.filter((it) => it > index);
  // Older releases apply a change of users or roles without saving its index. Any change that is
  // in their logs may thus have been applied, so both logs must have the same ones.
  return savesIndex
    ? pending.length === earlier.authLog.changes.length
    : isDeepStrictEqual(pending, later.authLog?.changes);
}
