import { createReadStream, createWriteStream } from 'node:fs';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Program, PROGRAMS } from '../model/binary.ts';
import { IntegrityError } from './source.ts';

const EXECUTABLE = 0o755;

/** Which programs to take, and how many parts their paths have. */
interface Layout {
  programs: readonly Program[];
  depth: number;
}

interface Extraction {
  into: string;
  signal: AbortSignal;
  /** The program that an entry holds, if any. */
  programAt: (entry: string) => Program | undefined;
}

/**
 * Takes the programs out of a release archive, a zip or a tar.gz.
 * No entry's own path is ever written to, and links are ignored.
 */
export async function unpackPrograms(
  archive: string,
  into: string,
  signal: AbortSignal,
  { programs, depth }: Layout = { programs: PROGRAMS, depth: 2 },
): Promise<void> {
  let unsafe: string | undefined;
  const programAt = (entry: string): Program | undefined => {
    const parts = entry.split(/[/\\]/).filter((part) => part !== '.');
    if (parts[0] === '' || parts.includes('..')) unsafe ??= entry;
    return programs.find((it) => parts.length === depth && it === parts.at(-1));
  };
  await (archive.endsWith('.zip') ? unzip : untar)(archive, { into, signal, programAt });
  if (unsafe !== undefined) {
    const [name, entry] = [basename(archive), JSON.stringify(unsafe)];
    throw new IntegrityError(`${name} was refused: its entry ${entry} leads outside its folder.`);
  }
}

async function unzip(archive: string, { into, signal, programAt }: Extraction): Promise<void> {
  const { default: yauzl } = await import('yauzl');
  // Names stay undecoded, or yauzl would reject an unsafe one as if it were mere damage.
  const zip = await yauzl.openPromise(archive, { lazyEntries: true, decodeStrings: false });
  for await (const entry of zip.eachEntry()) {
    const program = programAt(entry.fileNameRaw.toString());
    if (!program) continue;
    const content = await zip.openReadStreamPromise(entry);
    await pipeline(content, createWriteStream(join(into, program), { mode: EXECUTABLE }), {
      signal,
    });
  }
}

async function untar(archive: string, { into, signal, programAt }: Extraction): Promise<void> {
  const { extract } = await import('tar');
  const unpack = extract({
    cwd: into,
    strict: true,
    preserveOwner: false,
    filter: (path, entry) =>
      programAt(path) !== undefined && 'type' in entry && entry.type === 'File',
    onReadEntry: (entry) => Object.assign(entry, { path: programAt(entry.path), mode: EXECUTABLE }),
  });
  await pipeline(createReadStream(archive), unpack, { signal });
}
