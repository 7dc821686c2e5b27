import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** What runs in the browser: client/main.ts, as scripts/bundle.js packs it. */
export const SCRIPT = readFileSync(
  createRequire(import.meta.url).resolve('#report-script'),
  'utf8',
);
