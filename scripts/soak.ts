// npm run soak [-- --runs 500 --minutes 45]. docs/speed.md has the method.
import { mkdirSync, mkdtempSync, readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { execa } from 'execa';
import { list } from '../harness/commands/list.ts';
import { Random } from '../harness/model/random.ts';
import type { CaseResult } from '../harness/model/results.ts';
import { prepare, repro, resultsIn, ROOT, scratch } from './measure.ts';

const { values } = parseArgs({
  options: { runs: { type: 'string', default: '500' }, minutes: { type: 'string', default: '45' } },
});
const INTERRUPTIONS = 12;
const LONGEST_EXIT_MS = 3000;

await prepare('matrices');
mkdirSync(join(ROOT, 'reports'), { recursive: true });
const folder = mkdtempSync(join(ROOT, 'reports/soak-'));
const deadline = AbortSignal.timeout(Number(values.minutes) * 60_000);
const complaints: string[] = [];

/** Every bundled case, as often as it takes to make half of the runs. */
async function half(name: string, busyCores: number): Promise<CaseResult[]> {
  if (deadline.aborted) return [];
  const repeat = Math.ceil(Number(values.runs) / 2 / (await list([])).cases.length);
  const out = join(folder, name);
  const spinners = Array.from({ length: busyCores }, () => new Worker('for (;;);', { eval: true }));
  const { exitCode, stderr } = await repro(['matrices', '--repeat', String(repeat), '--out', out], {
    cancelSignal: deadline,
    env: { TMPDIR: scratch },
  });
  await Promise.all(spinners.map((it) => it.terminate()));
  if (exitCode === 130) complaints.push(`time ran out in the ${name} half`);
  if (!readdirSync(out).includes('results.json')) throw new Error(String(stderr));
  return resultsIn(out).cases.filter((it) => it.summary !== 'The run was interrupted.');
}

/** Signals at seeded moments, from the fetch to the last hop. Gives the slowest exit. */
async function interrupt(): Promise<number> {
  const random = new Random(1);
  let slowestMs = 0;
  for (let number = 0; number < INTERRUPTIONS; number++) {
    const out = join(scratch, `interrupted-${number}`);
    const child = repro(['learner-promotion', '--repeat', '9', '--out', out], {
      env: { TMPDIR: scratch },
    });
    await delay(500 + random.below(4000));
    const sentAt = performance.now();
    child.kill(random.pick(['SIGINT', 'SIGTERM'] as const));
    const { exitCode } = await child;
    slowestMs = Math.max(slowestMs, performance.now() - sentAt);
    if (exitCode !== 130 || !resultsIn(out).interrupted)
      complaints.push(`an interrupted run exited ${String(exitCode)}`);
  }
  return Math.round(slowestMs);
}

const slowestMs = await interrupt();
console.log(`${INTERRUPTIONS} interruptions: the slowest exit took ${slowestMs} ms`);
if (slowestMs > LONGEST_EXIT_MS) complaints.push('an exit was too slow');

const isUndecided = ({ outcome }: CaseResult): boolean =>
  outcome === 'inconclusive' || outcome === 'error';
const all: CaseResult[] = [];
for (const [name, busyCores] of [
  ['calm', 0],
  ['busy', availableParallelism()],
] as const) {
  const results = await half(name, busyCores);
  const surprises = results.filter((it) => !it.asExpected);
  const undecided = surprises.filter(isUndecided).length;
  console.log(
    `${name}: ${results.length} case runs, ${surprises.length - undecided} wrong verdicts, ${undecided} undecided`,
  );
  for (const it of surprises)
    console.log(`  ${it.outcome}: ${join(folder, name, it.record)}: ${it.summary}`);
  all.push(...results);
}
if (all.some((it) => !it.asExpected && !isUndecided(it))) complaints.push('a verdict was wrong');
if (all.filter(isUndecided).length >= all.length / 100)
  complaints.push('1% or more were undecided');

const { stdout: processes } = await execa('ps', ['-A', '-ww', '-o', 'command=']);
if (processes.includes(`--data-dir=${scratch}`)) complaints.push('an etcd was left running');
if (readdirSync(scratch).some((it) => it.startsWith('etcd-repro-site')))
  complaints.push('a data folder was left');

console.log(
  complaints.length > 0 ? `Failed: ${complaints.join('; ')}` : 'Passed',
  `\nReports: ${folder}`,
);
process.exitCode = complaints.length > 0 ? 1 : 0;
