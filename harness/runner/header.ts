import { join } from 'shlex';
import { isBundled, pathFromHere } from '../matrix/files.ts';
import type { Binary } from '../model/binary.ts';
import { versionsOf } from '../model/case.ts';
import { RECORD_FORMAT, RecordedPlan, type RecordHeader } from '../model/record.ts';
import type { Job } from './jobs.ts';
import type { RunnerOptions } from './options.ts';

export function headerOf(job: Job, binaries: Binary[], options: RunnerOptions): RecordHeader {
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
  { scenario: { matrix, name, seed: ownSeed = 1 }, plan, seed, timing }: Job,
  options: RunnerOptions,
): string {
  const { command = 'etcd-repro', runtime, binaries = {} } = options;
  const file = pathFromHere(matrix.file).replace(/^-/, './-');
  const args = [
    ...['run', isBundled(matrix.file) ? matrix.name : file, '--case', name],
    ...(seed === ownSeed ? [] : ['--seed', String(seed)]),
    ...(timing ? ['--timing', timing] : []),
    ...(runtime === 'container' ? ['--runtime', runtime] : []),
    ...Object.entries(binaries)
      .filter(([version]) => plan.tools.some((it) => it.version === version))
      .flatMap(([version, path]) => ['--binary', `${version}=${path}`]),
  ];
  return `${command} ${join(args)}`;
}
