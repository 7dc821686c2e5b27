import { realpathSync } from 'node:fs';
import { basename, relative, sep } from 'node:path';
import { type CaseRecord, eventsOf, lastAttempt } from '../model/record.ts';
import type { CaseRun } from '../model/results.ts';
import { EVENTS_FILE, logFile } from '../records/layout.ts';
import { OutFolder } from '../records/out-folder.ts';
import { findRecords, readConclusion, readRecord } from '../records/reader.ts';
import { toCaseRun } from '../runner/case-run.ts';
import { checkOptions } from '../runner/options.ts';
import { unique } from '../util/lists.ts';
import { fileReporters, finished, type FinishedRun } from './reported-run.ts';

/** Judges and renders stored records again, merging several runs. It needs no etcd. */
export async function report(runs: string[], options: { out?: string } = {}): Promise<FinishedRun> {
  checkOptions(options);
  const files = unique(runs.flatMap(findRecords).map((file) => realpathSync(file)));
  // Read through once first, so that a bad record is refused before anything is replaced.
  const sources = [];
  for (const file of files) {
    const { header } = await readRecord(file);
    const { matrix, name, repeat, startedAt } = header;
    sources.push({ file, header, order: `${matrix.name}\0${startedAt}\0${name}\0${repeat}` });
  }
  sources.sort((a, b) => (a.order < b.order ? -1 : 1));
  // A conclusion is of one whole run, so it does not hold for several merged.
  const [only, ...others] = runs;
  const conclusion = only && others.length === 0 ? await readConclusion(only) : undefined;

  const out = OutFolder.open(options.out);
  const root = realpathSync(out.path);
  const isInside = (file: string): boolean => file.startsWith(root + sep);
  // A folder that is rendered in place keeps all that it has.
  if (!files.some(isInside)) out.clear();

  const reporters = fileReporters(out);
  for (const it of reporters) it.onPlanned?.(sources.map(({ header }) => header));
  const cases: CaseRun[] = [];
  let interrupted = false;
  for (const { file } of sources) {
    const record = await readRecord(file);
    const run = toCaseRun(record, out, isInside(file) ? relative(root, file) : copy(record, out));
    cases.push(run);
    for (const it of reporters) await it.onCase?.(run, record);
    const how = eventsOf(lastAttempt(record), 'try-ended').at(-1)?.how;
    interrupted ||= how === undefined || how === 'interrupted';
  }
  const whole = { cases, interrupted, conclusion };
  for (const it of reporters) await it.onEnd?.(whole);
  return finished(whole, out);
}

/** Separate runs of one case become its repeats. */
function copy({ header, tries }: CaseRecord, out: OutFolder): string {
  const folder = out.claim(header);
  header.repeat = Number(basename(folder));
  const write = (file: string, lines: string[]): void =>
    out.write(`${folder}/${file}`, lines.map((it) => `${it}\n`).join(''));
  write(
    EVENTS_FILE,
    [header, ...tries.flatMap((it) => it.events)].map((it) => JSON.stringify(it)),
  );
  for (const [index, { logs }] of tries.entries()) {
    for (const [member, lines] of Object.entries(logs)) write(logFile(index + 1, member), lines);
  }
  return `${folder}/${EVENTS_FILE}`;
}
