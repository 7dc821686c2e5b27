// `npm run repro`: the command line of this checkout, bundled again whenever its source has changed.
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { bundleCommand, bundleReportScript, REPORT_SCRIPT } from './bundle.js';
import { changedAt, installIfNeeded, root } from './install.js';

const BUNDLE = '.build/cli/etcd-repro.cjs';

installIfNeeded();
const sources = readdirSync(`${root}harness`, { recursive: true, encoding: 'utf8' }).map(
  (it) => `harness/${it}`,
);
const builtAt = Math.min(changedAt(BUNDLE), changedAt(REPORT_SCRIPT));
if ([...sources, 'package-lock.json', 'scripts/bundle.js'].some((it) => changedAt(it) >= builtAt)) {
  await Promise.all([bundleCommand(root + BUNDLE), bundleReportScript()]);
}
createRequire(import.meta.url)(root + BUNDLE);
