import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ReproError } from '../util/errors.ts';
import { unreadable } from '../util/text.ts';
import { unknown } from '../util/wording.ts';

export const BUNDLED = fileURLToPath(new URL('../../matrices', import.meta.url));

const EXTENSION = /\.(ya?ml|json)$/i;

const MANIFESTS = /^(package|package-lock|tsconfig)\.json$/;

/** So that a project's whole folder can be run, and run again beside its reports. */
function holdsNoMatrices(folder: string): boolean {
  return basename(folder) === 'node_modules' || existsSync(join(folder, 'results.json'));
}

function matricesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.name.startsWith('.'))
    .sort((a, b) => (nameOf(a.name) < nameOf(b.name) ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return holdsNoMatrices(path) ? [] : matricesIn(path);
      return EXTENSION.test(entry.name) && !MANIFESTS.test(entry.name) ? [path] : [];
    });
}

function nameOf(file: string): string {
  return basename(file, extname(file));
}

/** The files meant by a path to a file or folder, or by a bundled matrix's name. */
export function findMatrices(wanted: string): string[] {
  try {
    return lookUp(wanted);
  } catch (error) {
    throw unreadable(wanted, error);
  }
}

function lookUp(wanted: string): string[] {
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

/** From the current folder if it lies below it, so that it holds in another checkout too. */
export function pathFromHere(file: string): string {
  const path = relative('.', file);
  return path.startsWith('..') ? file : path;
}
