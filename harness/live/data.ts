// The heavy calls, which read all of a member's data. They go to one member at a time.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import type { KvHash, StoreReading } from '../diagnose/evidence.ts';
import { verifyChecksum } from '../etcd/disk/checksum.ts';
import { readContents, readRevision } from '../etcd/disk/contents.ts';
import { readStore } from '../etcd/disk/store.ts';
import { Body, bytesOf, type Datum, fromBytes } from '../model/api/body.ts';
import { inTemporaryFolder } from '../runtime/folders.ts';
import { codeOf, messageOf, ReproError } from '../util/errors.ts';
import { type Connection, integer, says } from './connection.ts';
import { attempt, type Attempted } from './reasons.ts';

const HashReply = z.object({
  header: z.object({ revision: integer }),
  hash: integer,
  compact_revision: integer,
});

/** Revision 0 is the member's latest. It gives nothing for a revision that has been compacted. */
export async function askHash(
  connection: Connection,
  revision: number,
): Promise<KvHash | undefined> {
  try {
    const reply = await connection.ask('HashKV', { revision }, HashReply, true);
    const compacted = Math.max(0, reply.compact_revision);
    return { revision: revision || reply.header.revision, compacted, value: reply.hash };
  } catch (error) {
    if (says(error, 'has been compacted')) return undefined;
    throw error;
  }
}

/** The keys that exist at one revision, set against an earlier revision. */
export interface KeyCensus {
  keys: number;
  /** Those that existed at the earlier revision already. The digest is of their names and first revisions. */
  surviving: KeySet;
  /** Those of them that have not been written since. The digest is of their names and last revisions. */
  untouched: KeySet;
}

export interface KeySet {
  keys: number;
  /** One SHA-256 over all of them, which no compaction changes. */
  digest: string;
}

const KEYS_A_PAGE = 2000;

const KeysReply = z.object({
  kvs: z
    .array(
      z.object({
        key: z.union([z.string(), Body]),
        create_revision: integer,
        mod_revision: integer,
      }),
    )
    .default([]),
  more: z.boolean().default(false),
});

/** Reads the name of every key, and no value. */
export async function countKeys(
  connection: Connection,
  revision: number,
  earlier: number,
): Promise<KeyCensus> {
  let keys = 0;
  const [surviving, untouched] = [new KeySetBuilder(earlier), new KeySetBuilder(earlier)];
  const range = {
    range_end: '\0',
    revision,
    limit: KEYS_A_PAGE,
    keys_only: true,
    serializable: true,
  };
  let page: z.infer<typeof KeysReply> = { kvs: [], more: true };
  while (page.more) {
    const key = fromBytes(Buffer.concat([bytesOf(page.kvs.at(-1)?.key), Buffer.of(0)]));
    page = await connection.ask('Range', { ...range, key }, KeysReply, true);
    keys += page.kvs.length;
    for (const { key: name, create_revision: created, mod_revision: written } of page.kvs) {
      surviving.offer(name, created);
      untouched.offer(name, written);
    }
  }
  return { keys, surviving: surviving.finish(), untouched: untouched.finish() };
}

class KeySetBuilder {
  private readonly hash = createHash('sha256');
  private keys = 0;

  constructor(private readonly lastRevision: number) {}

  offer(name: Datum, revision: number): void {
    if (revision > this.lastRevision) return;
    this.keys++;
    this.hash.update(`${bytesOf(name).toString('hex')} ${revision}\n`);
  }

  finish(): KeySet {
    return { keys: this.keys, digest: this.hash.digest('hex') };
  }
}

/** Has the member send its own store, into a private folder that is removed again at once. */
export async function fetchStore(
  connection: Connection,
): Promise<Attempted<Omit<StoreReading, 'source'>>> {
  const fetch = inTemporaryFolder(async (folder) => {
    const file = join(folder, 'snapshot');
    await connection.saveStore(file);
    const store = readStore(file);
    await verifyChecksum(file, store);
    return {
      kind: 'snapshot' as const,
      store,
      contents: readContents(file),
      revision: readRevision(file),
    };
  });
  return attempt(fetch).catch((error: unknown) => {
    if (error instanceof ReproError)
      return {
        reason: { fault: 'member', text: `Its snapshot cannot be read: ${error.message}.` },
      };
    if (codeOf(error) === undefined) throw error;
    throw new ReproError(
      `cannot hold a member's snapshot in the temporary folder (${messageOf(error)}): set TMPDIR to a folder with room for one`,
    );
  });
}
