import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { execa } from 'execa';
import pRetry from 'p-retry';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Waits for a condition that something outside this process will bring about. */
export const soon = <T>(check: () => T | Promise<T>) =>
  pRetry(check, { retries: 3000, factor: 1, minTimeout: 20 });

/** The ids of the processes whose command line names this folder. */
export async function processesIn(folder: string) {
  const { stdout } = await execa('ps', ['-A', '-ww', '-o', 'pid=,command=']);
  const lines = stdout.split('\n').filter((it) => it.includes(`--data-dir=${folder}`));
  return lines.map((it) => parseInt(it));
}

/**
 * Call in a `describe`. Each test gets a folder to work in and a temporary folder of its own, and
 * fails if it leaves an etcd or a data folder behind.
 */
export function useCommand() {
  const place = {
    folder: '',
    temp: '',
    save(name: string, text: string) {
      writeFileSync(join(place.folder, name), text, { mode: 0o755 });
      return join(place.folder, name);
    },
    repro(args: string[], env = {}) {
      return execa('node', [join(ROOT, 'scripts/repro.js'), ...args], {
        cwd: place.folder,
        env: { TMPDIR: place.temp, GITHUB_ACTIONS: '', ...env },
        reject: false,
      });
    },
    read: (file: string) => readFileSync(join(place.folder, file), 'utf8'),
    results: (out = 'out') => JSON.parse(place.read(`${out}/results.json`)),
    events: ({ record }, out = 'out') =>
      place
        .read(`${out}/${record}`)
        .trim()
        .split('\n')
        .map((it) => JSON.parse(it)),
    /** Runs a matrix with this text. */
    async run(matrix: string, ...args: string[]) {
      const ended = await place.repro([place.save('m.yaml', matrix), '--out', 'out', ...args]);
      return { ...ended, cases: place.results().cases };
    },
    sites: () => readdirSync(place.temp).filter((it) => it.startsWith('etcd-repro-site')),
  };
  beforeEach(() => {
    place.folder = mkdtempSync(join(tmpdir(), 'etcd repro é '));
    place.temp = join(place.folder, 'temp');
    mkdirSync(place.temp);
  });
  afterEach(async () => {
    const left = { processes: await processesIn(place.temp), folders: place.sites() };
    rmSync(place.folder, { recursive: true, force: true });
    expect(left).to.deep.equal({ processes: [], folders: [] });
  });
  return place;
}
