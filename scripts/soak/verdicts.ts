// Whether every bundled case gives its verdict every time, on a calm machine and on a busy one.
import { mkdirSync, mkdtempSync, readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { list } from '../../harness/commands/list.ts';
import type { CaseResult } from '../../harness/model/results.ts';
import { repro, resultsIn, ROOT, scratch } from '../measure.ts';
import { leftoversIn } from './leftovers.ts';

const isUndecided = ({ outcome }: CaseResult): boolean =>
  outcome === 'inconclusive' || outcome === 'error';

async function runAll(
  out: string,
  repeat: number,
  busyCores: number,
  deadline: AbortSignal,
): Promise<CaseResult[]> {
  const spinners = Array.from({ length: busyCores }, () => new Worker('for (;;);', { eval: true }));
  const { stderr } = await repro(['matrices', '--repeat', String(repeat), '--out', out], {
    cancelSignal: deadline,
    env: { TMPDIR: scratch },
  });
  await Promise.all(spinners.map((it) => it.terminate()));
  if (!readdirSync(out).includes('results.json')) throw new Error(String(stderr));
  return resultsIn(out).cases.filter((it) => it.summary !== 'The run was interrupted.');
}

function printHalf(name: string, out: string, results: CaseResult[]): void {
  const surprises = results.filter((it) => !it.asExpected);
  const undecided = surprises.filter(isUndecided).length;
  console.log(
    `${name}: ${results.length} case runs, ${surprises.length - undecided} wrong verdicts, ${undecided} undecided`,
  );
  for (const it of surprises)
    console.log(`  ${it.outcome}: ${join(out, it.record)}: ${it.summary}`);
}

/** Gives its complaints. */
export async function soakVerdicts(runs: number, deadline: AbortSignal): Promise<string[]> {
  mkdirSync(join(ROOT, 'reports'), { recursive: true });
  const folder = mkdtempSync(join(ROOT, 'reports/soak-'));
  const repeat = Math.ceil(runs / 2 / (await list([])).cases.length);
  const all: CaseResult[] = [];
  for (const [name, busyCores] of Object.entries({ stable: 0, busy: availableParallelism() })) {
    if (deadline.aborted) break;
    const out = join(folder, name);
    const results = await runAll(out, repeat, busyCores, deadline);
    printHalf(name, out, results);
    all.push(...results);
  }
  console.log(`Reports: ${folder}`);

  const complaints = await leftoversIn(scratch);
  if (deadline.aborted) complaints.push('time ran out');
  if (all.some((it) => !it.asExpected && !isUndecided(it))) complaints.push('a verdict was wrong');
  if (all.filter(isUndecided).length >= all.length / 100)
    complaints.push('1% or more were undecided');
  return complaints;
}
