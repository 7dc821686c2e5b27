import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { extract } from 'tar';
import { fixture, useSavedFiles } from './saved-files.ts';

export function storeBytes(name: string): Buffer {
  return gunzipSync(readFileSync(fixture(`stores/${name}.db.gz`)));
}

/** Call in a `describe`. Gives fresh copies of what test/fixtures/stores holds. */
export function useStores() {
  const save = useSavedFiles();
  let copies = 0;
  return {
    save,
    snapshot: (name: string) => save(`${copies++}/${name}.db`, storeBytes(name)),
    folder(name: string) {
      const cwd = dirname(save(`${copies++}/${name}/.keep`, ''));
      extract({ file: fixture(`stores/${name}.tar.gz`), cwd, sync: true });
      return cwd;
    },
  };
}
