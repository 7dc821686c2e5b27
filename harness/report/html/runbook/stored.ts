import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from '../../../model/results.ts';
import { dataFileOf, Runbook } from '../../../model/runbook.ts';
import { ReproError } from '../../../util/errors.ts';
import { readText } from '../../../util/text.ts';
import { conclusionsIn } from '../conclusions.ts';
import type { RunFolder } from '../links.ts';

const MOST_BYTES = 4 * 2 ** 20;

export interface StoredRunbook {
  runbook: Runbook;
  folder: string;
  /** The path of its Markdown, by which a conclusion names it. */
  file: string;
}

/** Earlier releases stored only the Markdown, so their runbooks have no page. */
export async function readRunbooks(run: Run, out: RunFolder): Promise<StoredRunbook[]> {
  const stored = conclusionsIn(run)
    .flatMap(({ folder, runbook }) => (runbook ? { folder, file: join(folder, runbook) } : []))
    .filter((it) => out.files.includes(dataFileOf(it.file)))
    .filter((it) => existsSync(out.locate(dataFileOf(it.file))));
  return Promise.all(
    stored.map(async (it) => ({ ...it, runbook: await read(out.locate(dataFileOf(it.file))) })),
  );
}

async function read(file: string): Promise<Runbook> {
  const text = await readText(file, MOST_BYTES);
  try {
    return Runbook.parse(JSON.parse(text));
  } catch {
    throw new ReproError(
      `${file}: it is damaged or of a later release, so the runbook's page cannot be drawn. Delete it from the rehearsal's folder to get a report that links to the Markdown.`,
    );
  }
}
