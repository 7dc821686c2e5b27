import { existsSync, realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { eventsOf, lastAttempt } from '../../model/record.ts';
import type { CaseRun } from '../../model/results.ts';
import { OutFolder } from '../../records/out-folder.ts';
import { readRecord } from '../../records/reader.ts';
import { toCaseRun } from '../../runner/case-run.ts';
import { checkOptions } from '../../runner/options.ts';
import { fileReporters, finished, type FinishedRun } from '../reported-run.ts';
import { copyPart, copyRecord, gatherFinds } from './copy.ts';
import { mergeConclusions } from './merge.ts';
import { isIn, readSources } from './sources.ts';

/** Judges and renders stored records again, merging several runs. It needs no etcd. */
export async function report(runs: string[], options: { out?: string } = {}): Promise<FinishedRun> {
  checkOptions(options);
  // All is read through first, so that a bad record is refused before anything is replaced.
  const existing = options.out && existsSync(options.out) ? realpathSync(options.out) : undefined;
  const sources = await readSources(runs, existing);

  const out = OutFolder.open(options.out);
  const root = realpathSync(out.path);
  // A folder that is rendered in place keeps all that it has.
  const paths = [...sources.records.map((it) => it.file), ...sources.parts.map((it) => it.folder)];
  if (!paths.some((it) => isIn(root, it))) out.clear();

  const parts = sources.parts.map((part, _, all) =>
    isIn(root, part.folder)
      ? { ...part, folder: relative(root, part.folder) }
      : copyPart(part, out, all.length > 1 ? `runs/${part.id}` : ''),
  );
  gatherFinds(parts, out);

  const reporters = fileReporters(out);
  for (const it of reporters) it.onPlanned?.(sources.records.map(({ header }) => header));
  const cases = new Map<string, CaseRun>();
  let interrupted = parts.some((it) => it.interrupted);
  for (const { id, file } of sources.records) {
    const record = await readRecord(file);
    const run = toCaseRun(
      record,
      out,
      isIn(root, file) ? relative(root, file) : copyRecord(record, out),
    );
    cases.set(id, run);
    for (const it of reporters) await it.onCase?.(run, record);
    const how = eventsOf(lastAttempt(record), 'try-ended').at(-1)?.how;
    interrupted ||= how === undefined || how === 'interrupted';
  }
  const whole = {
    cases: [...cases.values()],
    interrupted,
    parts,
    ...mergeConclusions(parts, cases, out.path),
  };
  for (const it of reporters) await it.onEnd?.(whole);
  return finished(whole, out);
}
