import { createReadStream, createWriteStream } from 'node:fs';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { PROGRAMS } from '../model/binary.ts';
import { unlessAborted } from '../util/async.ts';
import { IntegrityError } from './source.ts';

/** Where an entry goes, if it is wanted. */
type Place = (entry: string) => string | undefined;

/**
 * Takes the programs out of a release archive, a zip or a tar.gz with one folder inside.
 * No entry's own path is ever written to, and links are ignored.
 */
export async function unpackPrograms(
  archive: string,
  into: string,
  signal: AbortSignal,
): Promise<void> {
  const strays: string[] = [];
  const place: Place = (entry) => {
    const parts = entry.split(/[/\\]/).filter((part) => part !== '.');
    if (parts[0] === '' || parts.includes('..')) strays.push(entry);
    const program = PROGRAMS.find((it) => parts.length === 2 && it === parts[1]);
    return program && join(into, program);
  };
  await (archive.endsWith('.zip') ? unzip : untar)(archive, place, signal);
  if (strays.length > 0) {
    const [name, stray] = [basename(archive), JSON.stringify(strays[0])];
    throw new IntegrityError(`${name} was refused: its entry ${stray} leads outside its folder.`);
  }
}

const executable = (path: string) => createWriteStream(path, { mode: 0o755 });

async function unzip(archive: string, place: Place, signal: AbortSignal): Promise<void> {
  const { default: yauzl } = await import('yauzl');
  // Undecoded names reach `place`, which judges both kinds of archive alike.
  const zip = await yauzl.openPromise(archive, { lazyEntries: true, decodeStrings: false });
  for await (const entry of zip.eachEntry()) {
    const path = place(entry.fileNameRaw.toString());
    if (path) await pipeline(await zip.openReadStreamPromise(entry), executable(path), { signal });
  }
}

async function untar(archive: string, place: Place, signal: AbortSignal): Promise<void> {
  const { Parser } = await import('tar');
  const failure = new AbortController();
  const ended = AbortSignal.any([signal, failure.signal]);
  const writes: Promise<void>[] = [];
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      const path = place(entry.path);
      if (!path || entry.type !== 'File') {
        entry.resume();
        return;
      }
      const write = pipeline(entry, executable(path), { signal: ended });
      writes.push(write.catch((error: unknown) => failure.abort(error)));
    },
  });
  const file = createReadStream(archive);
  for (const it of [file, parser] as NodeJS.EventEmitter[]) {
    it.on('error', (error) => failure.abort(error));
  }
  try {
    const parsed = new Promise((resolve) => parser.on('end', resolve));
    file.pipe(parser as unknown as NodeJS.WritableStream);
    await unlessAborted(
      parsed.then(() => Promise.all(writes)),
      ended,
    );
    ended.throwIfAborted();
  } finally {
    file.destroy();
  }
}
