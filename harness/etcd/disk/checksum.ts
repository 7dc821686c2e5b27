import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { at, ReproError } from '../../util/errors.ts';
import type { Store } from './store.ts';

const SHA256_BYTES = 32;
const SECTOR_BYTES = 512;

/** etcd's own test: a database is whole sectors, and `snapshot save` adds a SHA-256 to it. */
export function hasChecksum(file: string, { fileBytes }: Store): boolean {
  const rest = fileBytes % SECTOR_BYTES;
  if (rest === 0 || rest === SHA256_BYTES) return rest > 0;
  const cause =
    rest < SHA256_BYTES ? 'is cut short within its SHA-256' : 'has stray bytes at its end';
  throw new ReproError(at({ file }, `${cause}, so etcd would not restore it`));
}

/** Reads the whole snapshot, and throws if it is not what was saved. */
export async function verifyChecksum(file: string, { fileBytes }: Store): Promise<void> {
  const end = fileBytes - SHA256_BYTES;
  const hash = createHash('sha256');
  const buffer = Buffer.alloc(1024 * 1024);
  const handle = await open(file);
  try {
    for (let position = 0; position < end; position += buffer.length) {
      const length = Math.min(buffer.length, end - position);
      const { bytesRead } = await handle.read(buffer, 0, length, position);
      hash.update(buffer.subarray(0, bytesRead));
    }
    await handle.read(buffer, 0, SHA256_BYTES, end);
  } finally {
    await handle.close();
  }
  if (!hash.digest().equals(buffer.subarray(0, SHA256_BYTES))) {
    throw new ReproError(at({ file }, 'is damaged: it does not match the SHA-256 at its end'));
  }
}
