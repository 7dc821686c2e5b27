// `npm run repro`: the command line of this checkout, bundled again whenever its source has changed.
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { bundle } from './bundle.js';
import { changedAt, installIfNeeded, root } from './install.js';

const BUNDLE = '.build/cli/etcd-repro.cjs';

installIfNeeded();
const sources = readdirSync(`${root}harness`, { recursive: true }).map((it) => `harness/${it}`);
const builtAt = changedAt(BUNDLE);
if ([...sources, 'package-lock.json', 'scripts/bundle.js'].some((it) => changedAt(it) >= builtAt)) {
  await bundle(root + BUNDLE);
}
createRequire(import.meta.url)(root + BUNDLE);
