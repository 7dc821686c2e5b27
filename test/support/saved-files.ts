import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export function fixture(path: string): string {
  return fileURLToPath(new URL(`../fixtures/${path}`, import.meta.url));
}

/** Call in a `describe`. Gives a function that saves a file in a folder that ends with the suite. */
export function useSavedFiles(): (name: string, content: string | Uint8Array) => string {
  let folder: string;
  before(() => (folder = mkdtempSync(join(tmpdir(), 'etcd-repro-test-'))));
  after(() => rmSync(folder, { recursive: true, force: true }));
  return (name, content) => {
    const file = join(folder, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  };
}
