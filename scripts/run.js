// Runs a TypeScript entry point of this checkout, in this process, so that signals reach it.
import { pathToFileURL } from 'node:url';
import { bundleReportScript } from './bundle.js';
import { installIfNeeded, root } from './install.js';

installIfNeeded();
await bundleReportScript();
const [entry] = process.argv.splice(2, 1);
const { register } = await import('tsx/esm/api');
register({ tsconfig: `${root}tsconfig.json` });
await import(pathToFileURL(root + entry).href);
