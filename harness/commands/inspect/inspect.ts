import * as z from 'zod';
import { checkOptions } from '../../runner/options.ts';
import { at, ReproError } from '../../util/errors.ts';
import { unique } from '../../util/lists.ts';
import { inspectBackup, openBackup, type OpenedBackup } from './backups.ts';
import { type Input, inputsAt } from './inputs.ts';
import type { Inspection } from './inspection.ts';
import { inspectLog } from './logs.ts';
import { readMemberList } from './member-list.ts';
import { sharesMembers } from './witnesses.ts';

export interface InspectOptions {
  /** A file with the output of `etcdctl member list`. */
  members?: string;
  /** Whether to verify a snapshot's SHA-256, which reads all of it. By default, up to 256 MiB. */
  checksum?: boolean;
}

/**
 * Looks for known bugs in backups, `db` files, data directories and logs, and in folders of those.
 * It writes nothing, starts nothing and opens no connection. Bad input throws a `ReproError`.
 */
export async function inspect(paths: string[], options: InspectOptions = {}): Promise<Inspection> {
  checkOptions(options, { members: z.string(), checksum: z.boolean() });
  const list = options.members === undefined ? undefined : await readMemberList(options.members);
  const inspection: Inspection = {
    schema: 1,
    findings: [],
    past: [],
    doubts: [],
    stores: [],
    logs: [],
    skipped: [],
  };
  const backups: OpenedBackup[] = [];

  const take = async (input: Input): Promise<void> => {
    if (input.kind !== 'text') {
      backups.push(await openBackup(input, options.checksum));
      return;
    }
    const { log, findings, past } = await inspectLog(input.path);
    inspection.logs.push(log);
    inspection.past.push(...past);
    inspection.findings.push(...findings);
  };
  for (const path of unique(paths)) {
    const inputs = inputsAt(path);
    const skipped: string[] = [];
    for (const input of inputs) {
      await take(input).catch((error: unknown) => {
        if (!input.incidental || !(error instanceof ReproError)) throw error;
        skipped.push(error.message);
      });
    }
    if (skipped.length === inputs.length) {
      const cause = 'holds no etcd snapshot, data directory or log';
      throw new ReproError([at({ file: path }, cause), ...skipped.slice(0, 5)].join('\n  '));
    }
    inspection.skipped.push(...skipped);
  }

  if (list && backups.length > 0 && !backups.some((it) => sharesMembers(it.store, list))) {
    const cause = 'has no member in common with what was inspected: is it of another cluster?';
    throw new ReproError(at({ file: options.members ?? '' }, cause));
  }
  for (const backup of backups) {
    const others = backups.filter((it) => it !== backup);
    const { store, findings, doubts } = inspectBackup(backup, others, list);
    inspection.stores.push(store);
    inspection.findings.push(...findings);
    inspection.doubts.push(...doubts);
  }
  return inspection;
}
