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

/** Where `#report-script` in package.json leads. */
export const REPORT_SCRIPT = '.build/report-script.js';

/** Packs the script that every HTML report carries. */
export async function bundleReportScript() {
  const { code } = await bundle('harness/report/html/client/main.ts', {
    target: 'es2022',
    minify: true,
  });
  replace(root + REPORT_SCRIPT, code);
}

/**
 * Packs the command line into one file. Loading its 500 modules one by one takes Node longer than
 * etcd takes to start a cluster.
 * @param {string} file Two folders below the root, as harness/cli/main.ts is.
 */
export async function bundleCommand(file) {
  const { code, inputs } = await bundle('harness/cli/main.ts', {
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
  });
  replace(join(dirname(file), 'LICENSES.txt'), licences(inputs));
  replace(file, code, 0o755);
}

/**
 * @param {string} entry
 * @param {import('esbuild').BuildOptions} options
 */
async function bundle(entry, options) {
  // On a fresh clone, it is installed only after this module has loaded.
  const { build } = await import('esbuild');
  const { outputFiles, metafile } = await build({
    ...options,
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    metafile: true,
    write: false,
  });
  return { code: outputFiles[0]?.text ?? '', inputs: Object.keys(metafile.inputs) };
}

/**
 * Renames the file into place, since another run may be reading it.
 * @param {string} file
 * @param {string} text
 */
function replace(file, text, mode = 0o644) {
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, text, { mode });
  renameSync(draft, file);
}

/** @param {string[]} inputs */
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
