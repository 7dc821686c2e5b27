// Brings what other runs stored into the merged run's folder.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { bestFinds } from '../../model/exploration.ts';
import type { CaseRecord } from '../../model/record.ts';
import type { Part } from '../../model/results.ts';
import { EVENTS_FILE, logFile } from '../../records/layout.ts';
import type { OutFolder } from '../../records/out-folder.ts';
import { walk } from '../../util/walk.ts';

/** The folders of a run that hold what its conclusion names. */
const NAMED_FOLDERS = ['found', 'matrices', 'config'];

/** Separate runs of one case become its repeats. */
export function copyRecord({ header, tries }: CaseRecord, out: OutFolder): string {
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

/** Copies a part's matrices and write-ups, and returns it as it then is. */
export function copyPart(part: Part, out: OutFolder, folder: string): Part {
  const entries =
    part.conclusion && existsSync(part.folder)
      ? walk(part.folder, {
          skip: ({ depth, isFolder, name }) =>
            depth === 1 && !(isFolder ? NAMED_FOLDERS.includes(name) : /\.(yaml|md)$/.test(name)),
        })
      : [];
  for (const { path, isFolder } of entries)
    if (!isFolder) out.write(join(folder, relative(part.folder, path)), readFileSync(path));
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
      const source = out.at(join(folder, file));
      if (folder && existsSync(source)) out.write(file, readFileSync(source));
    }
  }
}
