import { join } from 'shlex';
import { pathFromHere } from '../commands/list.ts';
import { isBundled } from '../matrix/files.ts';
import type { Binary } from '../model/binary.ts';
import { versionsOf } from '../model/case.ts';
import { RECORD_FORMAT, RecordedPlan, type RecordHeader } from '../model/record.ts';
import type { Job, JobOptions } from './jobs.ts';
import type { ProgramOptions } from './programs.ts';

export interface RerunOptions extends JobOptions, ProgramOptions {
  /** How the user calls this tool, for the commands that reports suggest. */
  command?: string;
}

export function headerOf(job: Job, binaries: Binary[], options: RerunOptions): RecordHeader {
  const { scenario, plan, repeat, seed } = job;
  const { matrix, name, description, grid, cluster, expect, requires, signatures } = scenario;
  return {
    type: 'case',
    format: RECORD_FORMAT,
    startedAt: new Date().toISOString(),
    matrix: { name: matrix.name, title: matrix.title, issue: matrix.issue },
    ...{ name, description, grid, repeat, seed },
    runtime: options.runtime ?? 'process',
    versions: versionsOf(scenario),
    ...{ cluster, expect, requires, signatures },
    plan: RecordedPlan.parse(plan.phases),
    warnings: plan.warnings,
    binaries,
    rerun: rerunCommand(job, options),
  };
}

function rerunCommand(
  { scenario: { matrix, name }, seed, timing }: Job,
  options: RerunOptions,
): string {
  const { command = 'etcd-repro', runtime, binaries = {} } = options;
  const file = pathFromHere(matrix.file).replace(/^-/, './-');
  const args = [
    ...['run', isBundled(matrix.file) ? matrix.name : file, '--case', name],
    ...(seed === 1 ? [] : ['--seed', String(seed)]),
    ...(timing ? ['--timing', timing] : []),
    ...(runtime === 'container' ? ['--runtime', runtime] : []),
    ...Object.entries(binaries).flatMap(([version, path]) => ['--binary', `${version}=${path}`]),
  ];
  return `${command} ${join(args)}`;
}
