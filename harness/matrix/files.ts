import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ReproError } from '../model/errors.ts';
import { unknown } from '../model/words.ts';

export const BUNDLED = fileURLToPath(new URL('../../matrices', import.meta.url));

const EXTENSION = /\.(ya?ml|json)$/i;

function matricesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.name.startsWith('.'))
    .sort((a, b) => (nameOf(a.name) < nameOf(b.name) ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : matricesIn(path);
      return EXTENSION.test(entry.name) ? [path] : [];
    });
}

function nameOf(file: string): string {
  return basename(file, extname(file));
}

/** The files meant by a path to a file or folder, or by a bundled matrix's name. */
export function findMatrices(wanted: string): string[] {
  const stats = statSync(wanted, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) return [wanted];
  // A folder named after a bundled matrix is likely an earlier run's output, so the name wins.
  const bundled = matricesIn(BUNDLED);
  const named = bundled.filter((file) => nameOf(file) === wanted);
  if (named.length > 0) return named;
  if (stats) {
    const files = matricesIn(wanted);
    if (files.length === 0) throw new ReproError(`${wanted}: this folder holds no matrix`);
    return files;
  }
  if (wanted === basename(BUNDLED)) return bundled;
  if (EXTENSION.test(wanted) || dirname(wanted) !== '.')
    throw new ReproError(`${wanted}: no such file`);
  throw new ReproError(unknown('matrix', wanted, bundled.map(nameOf)));
}

export function isBundled(file: string): boolean {
  return file.startsWith(join(BUNDLED, '/'));
}
