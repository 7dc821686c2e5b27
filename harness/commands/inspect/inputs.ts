import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { hasBoltMagic } from '../../etcd/disk/bolt-file.ts';
import { storeIn } from '../../etcd/disk/data-dir.ts';
import { at, ReproError } from '../../util/errors.ts';
import { unreadable } from '../../util/file-errors.ts';
import { formatOf, HEAD_BYTES, isText } from '../../util/file-kinds.ts';
import { type FolderEntry, walk } from '../../util/walk.ts';

/** Enough for a bundle of every node's logs and data, and too little for a whole disk. */
const DEEPEST = 8;
const MOST_ENTRIES = 5000;

export const WHY_UNSEARCHED = `is a link to a folder, or lies over ${DEEPEST} levels deep: give that folder itself`;

const PART_OF_DATA_DIR = /^(member|snap|wal|db)$|\.(snap|snap\.db|tmp)$/;

export interface Input {
  kind: 'data-folder' | 'database' | 'text' | 'gzip' | 'zip' | 'unsearched';
  path: string;
  /** Whether it was only found in a folder, with nothing to say that it is etcd's. */
  incidental?: boolean;
}

/** What a path holds. A folder is searched, with no link to another folder followed. */
export function inputsAt(path: string): Input[] {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) return search(path);
    if (/[0-9a-f]{16}-[0-9a-f]{16}\.(snap|wal)$/.test(path)) {
      throw new ReproError(
        at({ file: path }, 'is one part of a data directory: give the whole directory'),
      );
    }
    // To look at a pipe is to use it up, and only a log can be read from one.
    return [{ kind: stats.isFile() ? kindOf(headOf(path)) : 'text', path }];
  } catch (error) {
    throw unreadable(path, error);
  }
}

function search(top: string): Input[] {
  const found = new Map(dataDirAt(top).map((it) => [it.path, it]));
  // One unreadable entry, such as lost+found, should not hide the rest: reading it says why not.
  const onUnreadable = (path: string) => found.set(path, { kind: 'text', path, incidental: true });
  const skip = ({ path, name, isFolder, depth }: FolderEntry): boolean => {
    if (PART_OF_DATA_DIR.test(name) && storeIn(dirname(path))) return true;
    const isTooDeep = isFolder && depth > DEEPEST;
    if (isTooDeep) found.set(path, unsearched(path));
    return isTooDeep;
  };
  let entries = 0;
  for (const { path, isFolder } of walk(top, { skip, onUnreadable })) {
    if (++entries > MOST_ENTRIES) {
      const cause = `holds over ${MOST_ENTRIES} files: give the backups and logs themselves`;
      throw new ReproError(at({ file: top }, cause));
    }
    try {
      for (const input of isFolder ? dataDirAt(path) : fileAt(path)) found.set(path, input);
    } catch {
      onUnreadable(path);
    }
  }
  return [...found.values()].sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true }));
}

function dataDirAt(path: string): Input[] {
  return storeIn(path) ? [{ kind: 'data-folder', path }] : [];
}

function unsearched(path: string): Input {
  return { kind: 'unsearched', path, incidental: true };
}

function fileAt(path: string): Input[] {
  const stats = statSync(path);
  if (!stats.isFile()) return stats.isDirectory() ? [unsearched(path)] : [];
  const head = headOf(path);
  return [{ kind: kindOf(head), path, incidental: !hasBoltMagic(head) }];
}

/** Whatever is not text goes to the database's reader, which says what it is instead. */
export function kindOf(head: Buffer): Input['kind'] {
  const format = formatOf(head);
  if (format === 'gzip' || format === 'zip') return format;
  return head.length > 0 && !hasBoltMagic(head) && isText(head) ? 'text' : 'database';
}

function headOf(file: string): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const head = Buffer.alloc(HEAD_BYTES);
    return head.subarray(0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}
