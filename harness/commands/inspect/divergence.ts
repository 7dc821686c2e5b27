import { isDeepStrictEqual } from 'node:util';
import { symptom } from '../../checks/signature.ts';
import { has } from '../../model/version-table.ts';
import { groupBy } from '../../util/lists.ts';
import type { OpenedBackup } from './backups.ts';
import { DIVERGED } from './diagnoses.ts';
import { findingOf, type InspectionFinding } from './inspection.ts';

/** The stores of each cluster. A restore begins a new history, with new members. */
export function byCluster<T>(stores: T[], idsOf: (store: T) => { id: string }[]): [T, ...T[]][] {
  return groupBy(stores, (it) =>
    idsOf(it)
      .map(({ id }) => id)
      .sort()
      .join(),
  );
}

export function divergenceAmong(backups: OpenedBackup[]): InspectionFinding[] {
  return byCluster(backups, (it) => it.store.members).flatMap((stores) => {
    const sorted = stores.toSorted((a, b) => a.store.index - b.store.index);
    const facts = sorted.flatMap((later, index) => {
      const earlier = sorted[index - 1];
      return earlier ? differences(earlier, later) : [];
    });
    const summary = 'These stores cannot come of one raft log';
    return facts.length > 0
      ? findingOf(DIVERGED, stores[0].file, symptom(summary, [], { facts }))
      : [];
  });
}

function differences(earlier: OpenedBackup, later: OpenedBackup): string[] {
  const entries = later.store.index - earlier.store.index;
  const say = (what: string, of: (it: OpenedBackup) => number): string =>
    `${[earlier, later].map((it) => `${it.file} has ${what} ${of(it)} at index ${it.store.index}`).join(', and ')}.`;
  // An entry raises the revision by one at most, and nothing lowers it.
  const growth = later.revision - earlier.revision;
  // Older releases change users without saving the index, so two backups may be of different moments.
  const isOneMoment =
    entries === 0 &&
    (has(later.store.clusterVersion ?? '3.0.0', 'savesIndexAlways') ||
      [earlier, later].every((it) => it.kind === 'data-folder'));
  const [before, after] = [earlier.contents.auth, later.contents.auth];
  const auth =
    before.revision === after.revision
      ? `${earlier.file} and ${later.file} have different users or roles at index ${later.store.index}.`
      : say('auth revision', (it) => it.contents.auth.revision);
  return [
    // A restore sets the index back and keeps the revision, until the member's first entry.
    ...(earlier.store.index > 0 && (growth < 0 || growth > entries)
      ? [say('revision', (it) => it.revision)]
      : []),
    ...(isOneMoment && !isDeepStrictEqual(before, after) ? [auth] : []),
  ];
}
