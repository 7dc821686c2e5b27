// Makes a fresh clone usable with no earlier command. Plain JavaScript: nothing is installed yet.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** @param {string} file */
export const changedAt = (file) => statSync(root + file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function installIfNeeded() {
  if (changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json')) return;
  console.error('Installing the locked dependencies');
  // A flag that `npm run` swallowed, such as --dry-run, must not reach the install.
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-dry-run'];
  // Standard output is kept for results.
  const { status } = spawnSync('npm', [...args, '--loglevel=error'], {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) {
    console.error('The dependencies could not be installed. Run `npm ci` to see why.');
    process.exit(2);
  }
}
