// Brings what other runs stored into the merged run's folder.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import * as z from 'zod';
import { bestFinds } from '../../model/exploration.ts';
import { type CaseRecord, clientLogsOf } from '../../model/record.ts';
import type { Part } from '../../model/results.ts';
import { clientLogFile, EVENTS_FILE, logFile, REPORT_FILES } from '../../records/layout.ts';
import { filesWrittenIn } from '../../records/manifest.ts';
import type { OutFolder } from '../../records/out-folder.ts';
import { walk } from '../../util/walk.ts';

const NOT_CARRIED = [
  // A search's matrices that led nowhere.
  'tried/',
  // The parts of a merged run, which are copied as parts.
  'runs/',
  // Earlier releases wrote copies of the user's config here, with any secret that it had.
  'configs/',
];

/** Separate runs of one case become its repeats. */
export function copyRecord({ header, tries }: CaseRecord, source: string, out: OutFolder): string {
  const folder = out.claim(header);
  header.repeat = Number(basename(folder));
  const write = (file: string, lines: string[]): void =>
    out.write(`${folder}/${file}`, lines.map((it) => `${it}\n`).join(''));
  // The record stays in the format in which it was stored, since its id rests on that.
  const [first = '', ...events] = readFileSync(source, 'utf8').trim().split(/\r?\n/);
  const stored = z.looseObject({}).parse(JSON.parse(first));
  write(EVENTS_FILE, [JSON.stringify({ ...stored, repeat: header.repeat }), ...events]);
  for (const [index, attempt] of tries.entries()) {
    for (const [member, lines] of Object.entries(attempt.logs))
      write(logFile(index + 1, member), lines);
    for (const [client, parts] of clientLogsOf(attempt))
      write(
        clientLogFile(index + 1, client),
        parts.map((it) => it.text),
      );
  }
  return `${folder}/${EVENTS_FILE}`;
}

/** What a run with a conclusion wrote besides its records and reports: matrices, a runbook and so on. */
export function documentsOf({ conclusion, folder }: Part): string[] {
  if (!conclusion || !existsSync(folder)) return [];
  const present = [...walk(folder, { skip: (it) => it.name.startsWith('.') })]
    .filter((it) => !it.isFolder)
    .map((it) => relative(folder, it.path));
  const written = new Set(filesWrittenIn(folder) ?? present);
  const records = present
    .filter((it) => basename(it) === EVENTS_FILE)
    .map((it) => `${dirname(it)}/`);
  const left = [...NOT_CARRIED, ...records];
  return present.filter(
    (file) =>
      written.has(file) &&
      !Object.values(REPORT_FILES).includes(basename(file)) &&
      !left.some((it) => file.startsWith(it)),
  );
}

/** Copies a part's documents, and returns it as it then is. */
export function copyPart(part: Part, out: OutFolder, folder: string): Part {
  for (const file of documentsOf(part))
    out.write(join(folder, file), readFileSync(join(part.folder, file)));
  return { ...part, folder };
}

/** Puts the best matrix of each failure, and its write-up, in the merged run's own `found/`. */
export function gatherFinds(parts: Part[], out: OutFolder): void {
  for (const { best } of bestFinds(parts.flatMap((it) => it.exploration ?? []))) {
    const { folder = '' } =
      parts.find(({ exploration }) =>
        [...(exploration?.found ?? []), ...(exploration?.intermittent ?? [])].includes(best),
      ) ?? {};
    for (const file of [best.matrix, best.writeUp].flatMap((it) =>
      it ? `found/${basename(it)}` : [],
    )) {
      const source = out.locate(join(folder, file));
      if (folder && existsSync(source)) out.write(file, readFileSync(source));
    }
  }
}
