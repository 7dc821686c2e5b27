// Builds what the package ships: the library with its types, and the command.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { bundle } from './bundle.js';
import { installIfNeeded, root } from './install.js';

installIfNeeded();
rmSync(`${root}dist`, { recursive: true, force: true });
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], {
  cwd: root,
  stdio: ['ignore', 2, 2],
});
rmSync(`${root}dist/cli`, { recursive: true });
await bundle(`${root}dist/cli/etcd-repro.cjs`);
