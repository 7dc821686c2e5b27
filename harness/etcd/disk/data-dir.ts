import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { MemberId } from '../../model/member.ts';
import { decodeSnapFile } from './messages.ts';
import type { RaftMembers } from './store.ts';
import { changesAfter, committedIn } from './wal.ts';

/** A v2 snapshot holds the v2 store too, which is a few kilobytes unless clients use it. */
const LARGEST_SNAP_FILE = 256 * 1024 * 1024;

/** Who was in the cluster when a store was last written, going by the raft files beside it. */
export interface RaftHistory {
  members: RaftMembers;
  /** Members that later entries change. The store may or may not hold those entries yet. */
  inFlux: Set<MemberId>;
}

/** The v3 store of a data directory, of its `member` folder or of its `snap` folder. */
export function storeIn(folder: string): string | undefined {
  return [join(folder, 'member', 'snap'), join(folder, 'snap'), folder]
    .map((it) => join(it, 'db'))
    .find((it) => statSync(it, { throwIfNoEntry: false })?.isFile());
}

/**
 * Starts from the newest v2 snapshot that the store has reached, or from nothing, and replays the
 * log up to the store's index. The snapshot alone would make a zombie of every later joiner.
 * Gives nothing if the files do not reach that far, as when the log is kept in another folder.
 */
export function readRaftHistory(storeFile: string, storeIndex: number): RaftHistory | undefined {
  const snapFolder = dirname(storeFile);
  const base = filesIn(snapFolder, '.snap')
    .filter((it) => statSync(it).size <= LARGEST_SNAP_FILE)
    .flatMap((it) => decodeSnapFile(readFileSync(it)) ?? [])
    .findLast((it) => it.index <= storeIndex);
  const members: RaftMembers = new Map(base?.members);
  const segments = filesIn(join(snapFolder, '..', 'wal'), '.wal');
  const { changes, lastIndex } = changesAfter(base?.index ?? 0, segments);
  if (lastIndex < storeIndex) return undefined;

  const inFlux = new Set<MemberId>();
  for (const { index, kind, id } of changes) {
    if (index > storeIndex) inFlux.add(id);
    else if (kind === 'remove') members.delete(id);
    else if (kind === 'add-voter') members.set(id, { learner: false });
    else if (kind === 'add-learner' && !members.has(id)) members.set(id, { learner: true });
  }
  return members.size + inFlux.size > 0 ? { members, inFlux } : undefined;
}

/** The commit index on a stopped member's disk. After SIGKILL it may lag what the member applied. */
export function readCommitIndex(dataDir: string): number {
  const last = filesIn(join(dataDir, 'member', 'wal'), '.wal').at(-1);
  return last === undefined ? 0 : committedIn(last);
}

function filesIn(folder: string, extension: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder)
    .filter((name) => name.endsWith(extension))
    .sort()
    .map((name) => join(folder, name))
    .filter((it) => statSync(it).isFile());
}
