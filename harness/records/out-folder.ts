import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import type { RecordHeader } from '../model/record.ts';
import { codeOf, ReproError } from '../util/errors.ts';
import { unwritable, writingTo } from '../util/file-errors.ts';
import { digestOf } from '../util/hash.ts';
import { lock, LOCK_STALE_MS } from '../util/lock.ts';
import { walk } from '../util/walk.ts';
import { draftsIn, markAsWhole, moveInWholeDraft, nextDraftIn, removeDraft } from './drafts.ts';
import { REPORT_FILES } from './layout.ts';
import { addToManifest, filesWrittenIn, removeFiles, writeManifest } from './manifest.ts';

/** Without `--out`, each run gets a new folder in this one. */
export const DEFAULT_FOLDER = 'reports';

export interface OutFolderOptions {
  /** Files that the command reads. The folder is refused if replacing its run would remove one. */
  inputs?: string[];
  /** What the command will write besides its reports. A user's file of such a name is refused at once. */
  documents?: string[];
  /** The new run adds to the earlier one, and replaces only the files that it writes itself. */
  keepsEarlier?: boolean;
  /** A run that this interrupts will not replace an earlier one. */
  signal?: AbortSignal;
}

/**
 * A run's folder. An earlier run in it stays untouched until `publish`: meanwhile, the new run is
 * written to a draft. The names of files are relative to the folder, and use `/`.
 */
export class OutFolder {
  private readonly written = new Set<string>();
  private readonly earlier: Set<string>;
  /** Where the new run's files are now: a draft, or the folder itself. */
  private current: string;
  private hasEnded = false;

  private constructor(
    private readonly target: string,
    private readonly options: OutFolderOptions,
  ) {
    this.earlier = new Set(filesWrittenIn(target));
    this.current = this.earlier.size > 0 ? nextDraftIn(target) : target;
    ensureSpared(target, options.inputs ?? []);
    for (const file of [...Object.values(REPORT_FILES), ...(options.documents ?? [])])
      this.ensureReplaceable(file);
  }

  /** Locks a folder while the work writes to it. By default it is a new one under `reports/`. */
  static async use<T>(
    wanted: string | undefined,
    options: OutFolderOptions,
    work: (out: OutFolder) => T | Promise<T>,
  ): Promise<T> {
    const target = writingTo(wanted ?? DEFAULT_FOLDER, () => {
      const path = resolve(wanted ?? newFolder());
      mkdirSync(path, { recursive: true });
      return path;
    });
    const unlock = await lockFolder(target, options.signal);
    try {
      const out = writingTo(target, () => {
        moveInWholeDraft(target);
        return new OutFolder(target, options);
      });
      return await work(out);
    } finally {
      await unlock();
    }
  }

  /** Where the run will be when it has ended. Use it for every path that is stored. */
  get path(): string {
    return this.hasEnded || this.options.signal?.aborted ? this.current : this.target;
  }

  /** The folder of the earlier run, for as long as the new one has not replaced it. */
  get earlierRun(): string | undefined {
    return this.current === this.target ? undefined : this.target;
  }

  /** The files that the run consists of. */
  get files(): string[] {
    return [...new Set([...(this.options.keepsEarlier ? this.earlier : []), ...this.written])];
  }

  /** Where a file will be when the run has ended. */
  at(file: string): string {
    return join(this.path, file);
  }

  /** Where a file can be read at this moment. */
  locate(file: string): string {
    return join(this.written.has(file) ? this.current : this.target, file);
  }

  /** A new folder for one run of a case. */
  claim({ matrix, name, repeat }: Pick<RecordHeader, 'matrix' | 'name' | 'repeat'>): string {
    const parent = `${fileNameOf(matrix.name)}/${fileNameOf(name)}`;
    let number = repeat;
    while (this.isTaken(`${parent}/${number}`)) number++;
    const folder = `${parent}/${number}`;
    writingTo(this.at(folder), () => mkdirSync(join(this.current, folder), { recursive: true }));
    return folder;
  }

  write(file: string, content: string | Buffer): void {
    writingTo(this.at(file), () => writeFileSync(this.adopt(file), content));
  }

  append(file: string, content: string): void {
    writingTo(this.at(file), () => appendFileSync(this.adopt(file), content));
  }

  /** Removes what this run wrote in one folder. */
  clear(folder: string): void {
    const files = [...this.written].filter((it) => it.startsWith(folder));
    if (files.length === 0) return;
    for (const file of files) this.written.delete(file);
    writingTo(this.path, () => {
      removeFiles(this.current, files);
      writeManifest(this.current, this.written);
    });
  }

  /** Ends a run that is whole: it takes the place of the earlier run, and of unfinished ones. */
  publish(): void {
    this.hasEnded = true;
    if (!this.earlierRun) return;
    writingTo(this.target, () => {
      // The user may have saved a file here while the run went on.
      for (const file of this.written) this.ensureReplaceable(file);
      writeManifest(this.current, this.files);
      markAsWhole(this.current);
      moveInWholeDraft(this.target);
      this.current = this.target;
      if (this.options.keepsEarlier) return;
      for (const draft of draftsIn(this.target)) removeDraft(this.target, draft);
    });
  }

  /** Ends a run that is not whole. If there is an earlier run, the new one stays in its draft. */
  setAside(): void {
    this.hasEnded = true;
  }

  private adopt(file: string): string {
    if (!this.written.has(file)) {
      this.ensureReplaceable(file);
      mkdirSync(dirname(join(this.current, file)), { recursive: true });
      addToManifest(this.current, file);
      this.written.add(file);
    }
    return this.locate(file);
  }

  private ensureReplaceable(file: string): void {
    const path = join(this.target, file);
    // Unlike `existsSync`, this throws if a user's file stands where a folder is needed.
    if (this.earlier.has(file) || !statSync(path, { throwIfNoEntry: false })) return;
    throw new ReproError(
      `${path}: no run wrote this file, so it is not replaced. Choose another --out.`,
    );
  }

  /** Whether this run has a folder already, or anything in it is to outlive the earlier run. */
  private isTaken(folder: string): boolean {
    if (existsSync(join(this.current, folder))) return true;
    if (!existsSync(join(this.target, folder))) return false;
    return [...walk(join(this.target, folder))].some(
      ({ path, isFolder }) =>
        !isFolder &&
        (this.options.keepsEarlier === true || !this.earlier.has(relative(this.target, path))),
    );
  }
}

/** It waits as long as the lock of a killed run takes to expire. */
function lockFolder(folder: string, signal: AbortSignal | undefined): ReturnType<typeof lock> {
  const waiting = { signal, limitMs: LOCK_STALE_MS + 1000 };
  return lock(join(folder, '.etcd-repro'), waiting).catch((error: unknown) => {
    if (codeOf(error) !== 'ELOCKED') throw unwritable(folder, error);
    throw new ReproError(`${folder}: another run is writing to this folder. Choose another --out.`);
  });
}

/** Refuses to go on if a new run in the folder would remove one of these files, by whatever path. */
function ensureSpared(folder: string, inputs: string[]): void {
  const replaced = new Set(
    ['', ...draftsIn(folder)].flatMap((run) =>
      (filesWrittenIn(join(folder, run)) ?? []).flatMap(
        (it) => inodeOf(join(folder, run, it)) ?? [],
      ),
    ),
  );
  const input = inputs.find((it) => replaced.has(inodeOf(it) ?? ''));
  if (input === undefined) return;
  throw new ReproError(
    `${input} belongs to the run in ${folder}, which this one would replace. Choose another --out.`,
  );
}

/** The same for all paths and links that lead to one file. */
function inodeOf(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  const { dev, ino } = statSync(file, { bigint: true });
  return `${dev}:${ino}`;
}

function newFolder(): string {
  mkdirSync(DEFAULT_FOLDER, { recursive: true });
  const time = new Date().toISOString().slice(0, 19).replace('T', '_').replaceAll(':', '');
  return mkdtempSync(`${DEFAULT_FOLDER}/${time}_`);
}

/** A name that any file system and artifact store takes. If it had to change, a hash keeps it apart. */
export function fileNameOf(name: string): string {
  const safe = name.replace(/[^\w.,=+-]+|^[.-]|\.$/g, '_').slice(0, 80);
  return safe === name ? name : `${safe}-${digestOf(name).slice(0, 6)}`;
}
