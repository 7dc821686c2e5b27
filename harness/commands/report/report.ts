import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import * as z from 'zod';
import { eventsOf, lastAttempt } from '../../model/record.ts';
import type { CaseRun, Part } from '../../model/results.ts';
import { REPORT_FILES } from '../../records/layout.ts';
import { DEFAULT_FOLDER, OutFolder, type OutFolderOptions } from '../../records/out-folder.ts';
import { findRuns, readRecord, readResults } from '../../records/reader.ts';
import { ownBuildsIn } from '../../report/path.ts';
import { toCaseRun } from '../../runner/case-run.ts';
import { checkOptions } from '../../runner/options.ts';
import { ReproError } from '../../util/errors.ts';
import { unique } from '../../util/lists.ts';
import { fileReporters, finished, type FinishedRun } from '../reported-run.ts';
import { type Baseline, concludeFrom, readBaseline } from './baseline.ts';
import { changesBetween } from './changes.ts';
import { copyPart, copyRecord, documentsOf, gatherFinds } from './copy.ts';
import { mergeConclusions } from './merge.ts';
import { isInside, readSources } from './sources.ts';
import { variantsOf } from './variants.ts';
import { withConclusionChecked } from './withdraw.ts';

export interface ReportOptions {
  out?: string;
  /** An earlier run's folder, to compare with. */
  baseline?: string;
}

/** Judges and renders stored records again, merging several runs. It needs no etcd. */
export async function report(runs: string[], options: ReportOptions = {}): Promise<FinishedRun> {
  checkOptions(options, { baseline: z.string().min(1).optional() });
  // All is read through first, so that a bad record is refused before anything is replaced.
  const existing = options.out && existsSync(options.out) ? realpathSync(options.out) : undefined;
  const sources = await readSources(runs, existing);
  const baseline =
    options.baseline === undefined ? undefined : await readBaseline(options.baseline, runs);

  if (options.baseline !== undefined) protectBaseline(options.baseline, options.out);
  const folderOptions =
    existing === undefined ? {} : protectInputs(existing, sources, options.baseline);
  if (existing !== undefined && folderOptions.keepsEarlier) await protectAnswer(existing, runs);
  return OutFolder.use(options.out, folderOptions, (out) => merge(sources, baseline, out));
}

type Sources = Awaited<ReturnType<typeof readSources>>;

async function merge(
  sources: Sources,
  baseline: Baseline | undefined,
  out: OutFolder,
): Promise<FinishedRun> {
  const root = realpathSync(out.path);

  const documents = new Map(sources.parts.map((it) => [it.id, documentsOf(it)]));
  const parts = sources.parts.map((part, _, all) =>
    isInside(root, part.folder)
      ? { ...part, folder: relative(root, part.folder) }
      : copyPart(part, out, all.filter((it) => it.conclusion).length > 1 ? `runs/${part.id}` : ''),
  );
  gatherFinds(parts, out);

  const reporters = fileReporters(out);
  const headers = sources.records.map((it) => it.header);
  const variants = variantsOf(headers);
  for (const it of reporters) it.onPlanned?.(headers);
  const cases = new Map<string, CaseRun>();
  let interrupted = parts.some((it) => it.interrupted);
  for (const { id, file, header, from } of sources.records) {
    const record = await readRecord(file);
    const run = toCaseRun(
      record,
      out,
      isInside(root, file) ? relative(root, file) : copyRecord(record, file, out),
    );
    if (variants.has(header)) run.result.variant = variants.get(header);
    if (from !== undefined) run.result.from = from;
    cases.set(id, run);
    for (const it of reporters) await it.onCase?.(run, record);
    const how = eventsOf(lastAttempt(record), 'try-ended').at(-1)?.how;
    interrupted ||= how === undefined || how === 'interrupted';
  }
  const judged = [...cases.values()];
  const checked = parts.map((it) => withConclusionChecked(it, cases));
  const changes = baseline && changesBetween(baseline.cases, judged);
  const whole = {
    cases: judged,
    interrupted,
    parts: checked,
    changes,
    unusedBinaries: unusedIn(parts, judged),
    ...mergeConclusions(
      checked,
      cases,
      { folder: out.path, documents },
      changes && concludeFrom(changes, judged, baseline),
    ),
  };
  for (const it of reporters) await it.onEnd?.(whole);
  out.publish();
  return finished(whole, out);
}

/** The real path that a folder has, or will have once it is made. */
function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
}

function protectBaseline(baseline: string, out = DEFAULT_FOLDER): void {
  if (!isInside(realpathSync(baseline), realPathOf(out))) return;
  throw new ReproError(
    `the report would be written into the baseline ${baseline}, and change it. Choose another --out.`,
  );
}

/** Only a run's results hold its answer, and a report on some of its cases does not read them. */
async function protectAnswer(existing: string, runs: string[]): Promise<void> {
  const file = join(existing, REPORT_FILES.results);
  if (!existsSync(file) || runs.some((it) => isInside(realpathSync(it), existing))) return;
  const { conclusion, interrupted, parts } = (await readResults(file)) ?? {};
  const isOwn = parts ? parts.some((it) => it.folder === '') : (conclusion ?? interrupted);
  if (!isOwn) return;
  throw new ReproError(
    `${existing} holds a run, and this report would replace its answer. Name the whole run, or choose another --out.`,
  );
}

/** Keeps the report from harming what it reads. `existing` is the real path of its folder. */
function protectInputs(
  existing: string,
  { records, parts }: Sources,
  baseline: string | undefined,
): OutFolderOptions {
  const files = records.map((it) => it.file);
  // A folder that is rendered in place keeps all that it has.
  const keepsEarlier = [...files, ...parts.map((it) => it.folder)].some((it) =>
    isInside(existing, it),
  );
  const inputs = [...files, ...(baseline === undefined ? [] : findRuns(baseline).records)];
  return keepsEarlier ? { keepsEarlier } : { inputs };
}

/** A build that one shard had no use for may have been run by another. */
function unusedIn(parts: Part[], cases: CaseRun[]): string[] | undefined {
  const used = cases.flatMap((it) => ownBuildsIn(it.header));
  const unused = parts.flatMap((it) => it.unusedBinaries ?? []).filter((it) => !used.includes(it));
  return unused.length > 0 ? unique(unused) : undefined;
}
