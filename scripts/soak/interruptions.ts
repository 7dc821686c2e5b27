// Whether a run that is ended early, in any way and at any moment, ends soon and leaves nothing.
import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { Random } from '../../harness/util/random.ts';
import { repro } from '../measure.ts';
import { hasEtcd, leftoversIn } from './leftovers.ts';
import { LongRun } from './long-run.ts';

export const INTERRUPTED_MATRIX = 'learner-promotion';

const LONGEST_EXIT_MS = 3000;
/** A closed pipe is noticed at the next write, and a run says where it is after 5 s and 15 s. */
const LONGEST_SILENCE_MS = 15_000;
const LONGEST_ORPHAN_MS = 5000;
const MANY_CASES = 100;

interface Ending {
  ms: number;
  complaints: string[];
}

interface Way {
  name: string;
  times: number;
  /** What is timed. */
  measure: string;
  limitMs: number;
  end: (run: LongRun) => Promise<Ending>;
}

const random = new Random(1);
const whileStarting = (): Promise<void> => delay(random.below(500));
/** From the fetch to the last hop. */
const whileRunning = (): Promise<void> => delay(500 + random.below(4000));

async function timeExit(run: LongRun): Promise<Ending> {
  const began = performance.now();
  const { exitCode, signal } = await run.child;
  const ms = performance.now() - began;
  // A command that has not begun has nothing to wind down, and the signal itself ends it.
  const hadNotBegun = signal !== undefined && !existsSync(run.out);
  const complaints: string[] = [];
  if (!hadNotBegun && exitCode !== 130) complaints.push(`it ended with ${signal ?? exitCode}`);
  if (!hadNotBegun && !run.results?.interrupted) complaints.push('no report says "interrupted"');
  return { ms, complaints };
}

function sendSignal(run: LongRun): Promise<Ending> {
  run.child.kill(random.pick(['SIGINT', 'SIGTERM'] as const));
  return timeExit(run);
}

async function closePipes(run: LongRun): Promise<Ending> {
  await whileRunning();
  run.child.stdout?.destroy();
  run.child.stderr?.destroy();
  return timeExit(run);
}

async function kill(run: LongRun): Promise<Ending> {
  await whileRunning();
  await run.until(() => hasEtcd(run.temp));
  const began = performance.now();
  const elapsedMs = (): number => performance.now() - began;
  run.child.kill('SIGKILL');
  await run.child;
  while ((await hasEtcd(run.temp)) && elapsedMs() <= LONGEST_ORPHAN_MS) await delay(20);
  const ms = elapsedMs();
  // What this next run does not clear counts as left behind.
  await repro([INTERRUPTED_MATRIX, '--case', 'affected'], { env: { TMPDIR: run.temp } });
  return { ms, complaints: [] };
}

async function signalAfterManyCases(run: LongRun): Promise<Ending> {
  await run.until(() => run.finished >= MANY_CASES);
  const ending = await sendSignal(run);
  const reported = run.results?.cases.filter((it) => it.outcome !== 'error').length ?? 0;
  if (reported < MANY_CASES) ending.complaints.push(`only ${reported} of them were reported`);
  return ending;
}

const EXIT = { measure: 'exit', limitMs: LONGEST_EXIT_MS };
const WAYS: Way[] = [
  {
    name: 'a signal while starting',
    times: 8,
    ...EXIT,
    end: (run) => whileStarting().then(() => sendSignal(run)),
  },
  {
    name: 'a signal while running',
    times: 12,
    ...EXIT,
    end: (run) => whileRunning().then(() => sendSignal(run)),
  },
  {
    name: 'closed pipes',
    times: 3,
    measure: 'exit',
    limitMs: LONGEST_SILENCE_MS + LONGEST_EXIT_MS,
    end: closePipes,
  },
  { name: 'SIGKILL', times: 3, measure: 'end of its etcds', limitMs: LONGEST_ORPHAN_MS, end: kill },
  { name: `a signal after ${MANY_CASES} cases`, times: 1, ...EXIT, end: signalAfterManyCases },
];

/** Gives its complaints. */
export async function soakInterruptions(): Promise<string[]> {
  const all: string[] = [];
  for (const { name, times, measure, limitMs, end } of WAYS) {
    let slowestMs = 0;
    for (let time = 0; time < times; time++) {
      const run = new LongRun(INTERRUPTED_MATRIX);
      const { ms, complaints } = await end(run);
      slowestMs = Math.max(slowestMs, Math.round(ms));
      all.push(...[...complaints, ...(await leftoversIn(run.temp))].map((it) => `${name}: ${it}`));
    }
    console.log(`${name} (${times}): the slowest ${measure} took ${slowestMs} ms`);
    if (slowestMs > limitMs) all.push(`${name}: the ${measure} took over ${limitMs} ms`);
  }
  return all;
}
