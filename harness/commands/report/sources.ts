import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { RecordHeader } from '../../model/record.ts';
import type { Part } from '../../model/results.ts';
import { EVENTS_FILE } from '../../records/layout.ts';
import { findRuns, readResults, readWithId } from '../../records/reader.ts';
import { ReproError } from '../../util/errors.ts';
import { digestOf } from '../../util/hash.ts';
import { groupBy, unique } from '../../util/lists.ts';

export interface StoredRecord {
  /** The same for every copy of it. */
  id: string;
  file: string;
  header: RecordHeader;
  /** The name of the run that it came from, if the records are of several. */
  from?: string;
}

export function isInside(folder: string, path: string): boolean {
  return (path + sep).startsWith(folder + sep);
}

/**
 * Each record and each part once, however many copies the folders hold, in an order of their own.
 * Of the copies, one in `preferred` is taken. The parts' folders are absolute.
 */
export async function readSources(
  runs: string[],
  preferred?: string,
): Promise<{ records: StoredRecord[]; parts: Part[] }> {
  const found = runs.map((path) => ({ path, ...findRuns(path) }));
  const files = new Set(found.flatMap((it) => it.records));
  const records: StoredRecord[] = [];
  for (const file of files) {
    const { record, id } = await readWithId(file);
    records.push({ id: id(), file, header: record.header });
  }

  const parts: Part[] = [];
  const ours = new Set<string>();
  const homes = found.flatMap((it) => [...it.results.map((file) => dirname(file)), ...it.killed]);
  /** A run that was written into another's folder is no part of that one. */
  const idsOfRun = (folder: string): string[] => {
    const inner = homes.filter((it) => it !== folder && isInside(folder, it));
    const isOwn = ({ file }: StoredRecord): boolean =>
      isInside(folder, file) && !inner.some((it) => isInside(it, file));
    return unique(records.filter(isOwn).map((it) => it.id)).sort();
  };
  const storedNames = new Map<string, string | undefined>();
  for (const file of unique(found.flatMap((it) => it.results))) {
    const results = await readResults(file);
    if (!results) continue;
    ours.add(file);
    for (const { record, from } of results.cases) {
      const path = join(dirname(file), record);
      if (!files.has(path)) throw missingRecord(file, record);
      storedNames.set(path, from);
    }
    const { digest: id, interrupted, conclusion, exploration, unusedBinaries } = results;
    const itself = { id, folder: '', interrupted, conclusion, exploration, unusedBinaries };
    const listed =
      // A run that is still in its own folder speaks for itself, and may have been replaced since.
      results.parts?.filter(
        (it) => !it.folder || !homes.includes(join(dirname(file), it.folder)),
      ) ?? [{ ...itself, records: conclusion ? idsOfRun(dirname(file)) : [] }];
    // A plain run that went to its end has nothing to add to its records.
    const informative = listed.filter((it) => it.interrupted ?? it.conclusion ?? it.unusedBinaries);
    parts.push(...informative.map((it) => ({ ...it, folder: join(dirname(file), it.folder) })));
  }

  for (const folder of unique(found.flatMap((it) => it.killed))) {
    const own = idsOfRun(folder);
    parts.push({ id: digestOf(own.join()), folder, interrupted: true, records: own });
  }

  const empty = found.find(
    (it) => it.records.length === 0 && !it.results.some((file) => ours.has(file)),
  );
  if (empty)
    throw new ReproError(`${empty.path}: no ${EVENTS_FILE} is in this folder, so it is not a run`);
  const once = <T extends { id: string }>(all: T[], pathOf: (it: T) => string): T[] =>
    groupBy(all, (it) => it.id).map(
      (it) =>
        it.find((copy) => preferred !== undefined && isInside(preferred, pathOf(copy))) ?? it[0],
    );
  const orderOf = ({ id, header: { matrix, startedAt, name } }: StoredRecord): string =>
    [matrix.name, startedAt, name, id].join('\0');
  const folders = [
    ...found.flatMap((it) => it.results).map(dirname),
    ...runs.map((it) => realpathSync(it)),
  ];
  const distinct = once(records, (it) => it.file);
  const names = namesOfRuns(
    distinct.map((it) => it.file),
    folders,
  );
  return {
    records: distinct
      .map((it, index) => ({ ...it, from: storedNames.get(it.file) ?? names[index] }))
      .sort((a, b) => (orderOf(a) < orderOf(b) ? -1 : 1)),
    parts: once(parts, (it) => it.folder).sort((a, b) => (a.id < b.id ? -1 : 1)),
  };
}

/** The missing case may be the one that failed, so a report on the others could pass by mistake. */
function missingRecord(results: string, record: string): ReproError {
  return new ReproError(
    `${results} lists the record ${record}, which is missing. Copy the run's whole folder, or name the folders of the cases that you want.`,
  );
}

/** For each file, the innermost folder that holds it, by as little of its path as tells the runs apart. */
function namesOfRuns(files: string[], folders: string[]): string[] {
  const innermostFirst = folders.toSorted((a, b) => b.length - a.length);
  const homes = files.map((file) => innermostFirst.find((it) => isInside(it, file)) ?? file);
  const runs = unique(homes);
  if (runs.length < 2) return [];
  if (unique(runs.map((it) => basename(it))).length === runs.length)
    return homes.map((it) => basename(it));
  let parent = dirname(runs[0] ?? '');
  while (parent !== sep && !runs.every((it) => isInside(parent, dirname(it))))
    parent = dirname(parent);
  return homes.map((it) => relative(parent, it));
}
