import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline as connect, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, createGunzip } from 'node:zlib';
import { at, messageOf, ReproError } from './errors.ts';
import { describeSize } from './wording.ts';

/** Twice etcd's default quota. What is larger can be unpacked by hand, and has no limit then. */
export const LARGEST_UNPACKED = 4 * 1024 ** 3;
const MOST_ENTRIES = 100;

export function packingOf(head: Buffer): 'gzip' | 'zip' | undefined {
  const magic = head.toString('hex', 0, 4);
  if (magic.startsWith('1f8b08')) return 'gzip';
  return magic === '504b0304' ? 'zip' : undefined;
}

function tooLarge(file: string): ReproError {
  const cause = `unpacks to more than the limit of ${describeSize(LARGEST_UNPACKED)}: unpack it yourself`;
  return new ReproError(at({ file }, cause));
}

/** The bytes of a gzip stream. `file` is for errors. */
export async function* gunzip(
  file: string,
  packed: AsyncIterable<Buffer> | Readable,
): AsyncGenerator<Buffer> {
  const gunzipper = createGunzip({ chunkSize: 16 * constants.Z_DEFAULT_CHUNK });
  let size = 0;
  try {
    for await (const chunk of connect(
      packed,
      gunzipper,
      () => undefined,
    ) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > LARGEST_UNPACKED) throw tooLarge(file);
      yield chunk;
    }
  } catch (error) {
    if (error instanceof ReproError) throw error;
    throw new ReproError(at({ file }, `is a damaged gzip file: ${messageOf(error)}`));
  }
}

/** Its first bytes. All of it is run through, which is quick, so that slow work never meets the limit. */
export async function gzippedHead(file: string): Promise<Buffer> {
  let head: Buffer | undefined;
  for await (const chunk of gunzip(file, createReadStream(file))) head ??= chunk;
  return head ?? Buffer.alloc(0);
}

/** Unpacks into a folder, under names of our own. Each path comes with its name in the archive. */
export async function unpack(
  file: string,
  packing: 'gzip' | 'zip',
  folder: string,
): Promise<{ path: string; name?: string }[]> {
  const target = (index: number): string => join(folder, String(index));
  if (packing === 'gzip') {
    await pipeline(gunzip(file, createReadStream(file)), createWriteStream(target(0)));
    return [{ path: target(0) }];
  }
  const { default: yauzl } = await import('yauzl');
  const unpacked = [];
  let size = 0;
  try {
    const zip = await yauzl.openPromise(file, { lazyEntries: true });
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName.endsWith('/')) continue;
      // The library stops an entry that is longer than it says.
      if ((size += entry.uncompressedSize) > LARGEST_UNPACKED) throw tooLarge(file);
      if (unpacked.length === MOST_ENTRIES)
        throw new ReproError(at({ file }, `holds over ${MOST_ENTRIES} files: unpack it yourself`));
      const path = target(unpacked.length);
      await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(path));
      unpacked.push({ path, name: entry.fileName });
    }
  } catch (error) {
    if (error instanceof ReproError) throw error;
    throw new ReproError(at({ file }, `cannot be unpacked: ${messageOf(error)}`));
  }
  return unpacked;
}
