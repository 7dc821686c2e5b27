import { stringify } from 'yaml';
import { ReproError } from '../model/errors.ts';
import type { CaseRun } from '../model/results.ts';
import { planJobs } from './jobs.ts';
import { Lab, type LabOptions } from './lab/lab.ts';
import { casesOf, loadCases, type Selection } from './load.ts';
import type { FinishedRun } from './records/publish.ts';

export type RunOptions = LabOptions & Selection;

/** Runs matrix files, folders of them, or bundled matrices by name, and writes the reports. */
export async function run(matrices: string[], options: RunOptions = {}): Promise<FinishedRun> {
  const jobs = planJobs(await loadCases(matrices, options), options);
  const used = new Set(jobs.flatMap((job) => job.plan.tools.map((it) => it.version)));
  for (const version of Object.keys(options.binaries ?? {}).filter((it) => !used.has(it))) {
    options.onProgress?.({
      subject: 'Warning',
      text: `no case runs ${version}, so its --binary is not used`,
      done: true,
    });
  }
  const lab = await Lab.open(
    options,
    jobs.map((job) => job.scenario.matrix.file),
  );
  await lab.run(jobs);
  return lab.finish();
}

/** A case with the keys that it has in a matrix file. docs/matrices.md lists them. */
export interface CaseDefinition {
  path: unknown[];
  [key: string]: unknown;
}

/** Runs one case that is given as an object, and writes its reports. */
export async function runCase(
  definition: CaseDefinition,
  options: Omit<LabOptions, 'repeat'> = {},
): Promise<CaseRun> {
  const { signatures, images, ...written } = definition;
  const text = stringify({ signatures, images, cases: [written] });
  const cases = casesOf(text, 'case.yaml');
  if (cases.length > 1)
    throw new ReproError(
      'runCase takes one case, and this is a grid: put it in a matrix, and use run',
    );
  planJobs(cases, options);

  const lab = await Lab.open(options);
  const [caseRun] = await lab.run(
    planJobs(lab.store('case.yaml', text), { ...options, repeat: 1 }),
  );
  await lab.finish();
  if (!caseRun) throw new ReproError('the run was interrupted');
  return caseRun;
}
