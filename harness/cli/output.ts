import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { Conclusion, FinishedRun, RunOptions } from '../index.ts';
import type { Job } from '../runner/jobs.ts';
import { catchInterruptions } from './interruption.ts';
import { COMMAND } from './npm.ts';
import type { RunFlags, SelectionFlags } from './options.ts';

export function print({ json }: SelectionFlags, data: unknown, text: string): void {
  console.log(json ? JSON.stringify(data, null, 2) : text);
}

export async function printPlans(
  flags: SelectionFlags,
  jobs: Job[],
  sections: Conclusion['sections'] = [],
): Promise<void> {
  const { describeJobs } = await import('../commands/dry-run.ts');
  const { plans, text } = describeJobs(jobs, sections);
  print(flags, { schema: 1, plans, ...(sections.length > 0 && { sections }) }, text);
}

export function optionsOf(flags: RunFlags): RunOptions {
  return { ...flags, cases: flags.case, binaries: flags.binary, command: COMMAND };
}

/** Does slow work, with its progress on standard error, and winds it down when interrupted. */
export async function withProgress<T>(
  flags: RunFlags,
  work: (options: RunOptions) => Promise<T>,
): Promise<T> {
  const signal = catchInterruptions();
  // Left alone, V8 lets the logs of finished cases pile up to four times all else that we hold.
  setFlagsFromString('--heap-growing-percent=50');
  const { createProgressView, describeCase } = await import('../commands/present.ts');
  const view = await createProgressView(process.stderr);
  const onCase: RunOptions['onCase'] = (run) => view.say(describeCase(run, process.stderr));
  return work({ ...optionsOf(flags), signal, onProgress: view.update, onCase }).finally(view.close);
}

/** With --json, the text for people moves to standard error. */
export async function printRun(
  flags: SelectionFlags,
  run: FinishedRun,
  data: unknown = run.results,
): Promise<void> {
  const { describeRun, tellGitHub } = await import('../commands/present.ts');
  const stream = flags.json ? process.stderr : process.stdout;
  const lines = ['', describeRun(run, stream), `Report: ${join(run.folder, 'index.html')}`];
  stream.write(`${[...lines, ...(await tellGitHub(run, process.env))].join('\n')}\n`);
  if (flags.json) print(flags, data, '');
}
