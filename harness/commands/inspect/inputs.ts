import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hasBoltMagic } from '../../etcd/disk/bolt-file.ts';
import { storeIn } from '../../etcd/disk/data-dir.ts';
import { at, ReproError } from '../../util/errors.ts';
import { guessEncoding, HEAD_BYTES, unreadable } from '../../util/text.ts';

/** Enough for a bundle of every node's logs and data, and too little for a whole disk. */
const DEEPEST = 8;
const MOST_ENTRIES = 5000;

export interface Input {
  kind: 'data-folder' | 'database' | 'text';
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
  const inputs: Input[] = [];
  let entries = 0;
  const visit = (folder: string, depth: number): void => {
    const isDataDir = storeIn(folder) !== undefined;
    if (isDataDir) inputs.push({ kind: 'data-folder', path: folder });
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (++entries > MOST_ENTRIES) {
        const cause = `holds over ${MOST_ENTRIES} files: give the backups and logs themselves`;
        throw new ReproError(at({ file: top }, cause));
      }
      if (isDataDir && /^(member|snap|wal|db)$|\.(snap|snap\.db|tmp)$/.test(entry.name)) continue;
      if (entry.isDirectory()) {
        if (depth < DEEPEST) guarded(path, () => visit(path, depth + 1));
      } else guarded(path, () => inputs.push(...foundFile(path)));
    }
  };
  // One unreadable entry, such as lost+found, should not hide the rest: reading it says why not.
  const guarded = (path: string, look: () => void) => {
    try {
      look();
    } catch (error) {
      if (error instanceof ReproError) throw error;
      inputs.push({ kind: 'text', path, incidental: true });
    }
  };
  visit(top, 0);
  return inputs.sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true }));
}

function foundFile(path: string): Input[] {
  if (!statSync(path).isFile()) return [];
  const head = headOf(path);
  return [{ kind: kindOf(head), path, incidental: !hasBoltMagic(head) }];
}

/** Whatever is not text goes to the database's reader, which says what it is instead. */
function kindOf(head: Buffer): Input['kind'] {
  return head.length > 0 && guessEncoding(head) ? 'text' : 'database';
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
