// Packs the command line into one file. Loading its 500 modules one by one takes Node longer than
// etcd takes to start a cluster.
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from './install.js';

/** These read files of their own, or are large and seldom needed. They load when first used. */
const LOADED_APART = [
  'testcontainers',
  'undici',
  'tar',
  'yauzl',
  'protobufjs',
  '@peculiar/x509',
  'reflect-metadata',
];

/** The file must lie two folders below the root, as harness/cli/main.ts does. */
export async function bundle(file) {
  const { build } = await import('esbuild');
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: ['harness/cli/main.ts'],
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    external: LOADED_APART,
    define: { 'import.meta.url': 'importMetaUrl' },
    banner: {
      js: "'use strict';\nconst importMetaUrl = require('node:url').pathToFileURL(__filename).href;",
    },
    // Less for Node to read at each start. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 120,
    legalComments: 'none',
    metafile: true,
    write: false,
  });
  // Renamed into place, since another run may be starting from it.
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(join(dirname(file), 'LICENSES.txt'), licences(Object.keys(metafile.inputs)));
  writeFileSync(draft, inAscii(outputFiles[0].text), { mode: 0o755 });
  renameSync(draft, file);
}

/** esbuild leaves regular expressions alone, and one wide character doubles the text in memory. */
function inAscii(code) {
  const escape = (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return code.replace(/[\u0080-\uffff]/g, escape);
}

function licences(inputs) {
  const packages = new Set(
    inputs.flatMap((it) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(it)?.[0] ?? []),
  );
  const notices = [...packages].sort().map((folder) => {
    const { name, version, license } = JSON.parse(
      readFileSync(`${root}${folder}/package.json`, 'utf8'),
    );
    const file = readdirSync(root + folder).find((it) => /^licen[cs]e/i.test(it));
    return `${name} ${version} (${license})\n${file ? readFileSync(`${root}${folder}/${file}`, 'utf8') : ''}`;
  });
  return `The command has these packages bundled into it.\n\n${notices.join('\n')}`;
}
