import { realpathSync } from 'node:fs';
import { basename, relative, sep } from 'node:path';
import { type CaseRecord, eventsOf, lastTry } from '../model/record.ts';
import type { CaseRun } from '../model/results.ts';
import { unique } from '../model/words.ts';
import { toCaseRun } from './records/case-run.ts';
import { EVENTS_FILE, logFile } from './records/layout.ts';
import { OutFolder } from './records/out-folder.ts';
import { type FinishedRun, publish } from './records/publish.ts';
import { findRecords, readRecord } from './records/reader.ts';

/** Judges and renders stored records again, merging several runs. It needs no etcd. */
export async function report(runs: string[], options: { out?: string } = {}): Promise<FinishedRun> {
  const files = unique(runs.flatMap(findRecords).map((file) => realpathSync(file)));
  // Read through once first, so that a bad record is refused before anything is replaced.
  const sources = [];
  for (const file of files) {
    const { matrix, name, repeat, startedAt } = (await readRecord(file)).header;
    sources.push({ file, order: `${matrix.name}\0${startedAt}\0${name}\0${repeat}` });
  }
  sources.sort((a, b) => (a.order < b.order ? -1 : 1));

  const out = OutFolder.open(options.out);
  const root = realpathSync(out.path);
  const isInside = (file: string): boolean => file.startsWith(root + sep);
  // A folder that is rendered in place keeps all that it has.
  if (!files.some(isInside)) out.clear();

  const cases: CaseRun[] = [];
  let interrupted = false;
  for (const { file } of sources) {
    const record = await readRecord(file);
    cases.push(toCaseRun(record, out, isInside(file) ? relative(root, file) : copy(record, out)));
    const how = eventsOf(lastTry(record), 'try-ended').at(-1)?.how;
    interrupted ||= how === undefined || how === 'interrupted';
  }
  return publish({ cases, interrupted }, out);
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
