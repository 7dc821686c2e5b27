import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasBoltMagic } from '../../etcd/disk/bolt-file.ts';
import { gzippedHead, unpack } from '../../util/archives.ts';
import { at, ReproError } from '../../util/errors.ts';
import { formatOf, HEAD_BYTES } from '../../util/formats.ts';
import { headOf, type Input, kindOf } from './inputs.ts';

/** Reads an input, and calls it by this name. */
export type Reader = (input: Input, name: string) => Promise<void>;

/** A gzipped log is read as it unpacks. A database cannot be, so it goes to a private folder for a while. */
export async function readPacked(
  file: string,
  packing: 'gzip' | 'zip',
  read: Reader,
): Promise<void> {
  if (packing === 'gzip') {
    const head = (await gzippedHead(file)).subarray(0, HEAD_BYTES);
    if (kindOf(head) === 'text') return read({ kind: 'text', path: file }, file);
    if (!hasBoltMagic(head))
      throw new ReproError(
        at(
          { file },
          `is gzipped, and inside is ${formatOf(head).description ?? 'neither a log nor a backup'}`,
        ),
      );
  }
  const folder = await mkdtemp(join(tmpdir(), 'etcd-repro-unpacked-'));
  try {
    const entries = await unpack(file, packing, folder);
    for (const { path, name } of entries) {
      const shown = name === undefined ? file : `${file}:${name}`;
      const kind = kindOf(headOf(path));
      // An archive inside an archive is refused by the database's reader, which names what it is.
      const input = {
        kind: kind === 'text' ? kind : 'database',
        path,
        incidental: entries.length > 1,
      } as const;
      await read(input, shown);
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
