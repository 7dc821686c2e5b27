import { lstat, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { isOrphaned, OWNER } from '../util/owner.ts';

const PREFIX = 'etcd-repro-site';
const KEEP_MARK = 'kept';

/** A new folder that only this user can enter. Its path is absolute, since members run in it. */
export function makeFolder(): Promise<string> {
  return mkdtemp(resolve(tmpdir(), `${PREFIX}-${OWNER}-`));
}

export async function closeFolder(folder: string, { keep }: { keep: boolean }): Promise<void> {
  if (keep) await writeFile(join(folder, KEEP_MARK), '');
  else await rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** Removes the folders that killed runs of this user left, except those kept on purpose. */
export async function sweepFolders(): Promise<void> {
  const pattern = new RegExp(`^${PREFIX}-([0-9a-f]{8}-\\d+)-\\w{6}$`);
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const owner = pattern.exec(name)?.[1];
    if (!owner || !isOrphaned(owner)) continue;
    // Another run may be sweeping too.
    await sweep(join(tmpdir(), name)).catch(() => undefined);
  }
}

async function sweep(folder: string): Promise<void> {
  const stats = await lstat(folder);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.()) return;
  await closeFolder(folder, { keep: (await readdir(folder)).includes(KEEP_MARK) });
}
