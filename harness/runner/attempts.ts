import { signaturesFor } from '../checks/judge.ts';
import { type AttemptEnd, runAttempt } from '../engine/attempt.ts';
import type { LiveStep } from '../model/live-step.ts';
import type { CaseRun } from '../model/results.ts';
import type { RecordWriter } from '../records/writer.ts';
import { ReproError } from '../util/errors.ts';
import { toCaseRun } from './case-run.ts';
import type { Job } from './jobs.ts';
import type { RunnerOptions } from './options.ts';
import { holdAt } from './pause.ts';
import type { Programs } from './programs.ts';

const MOST_ATTEMPTS = 5;

interface AttemptContext extends Pick<RunnerOptions, 'pauseAt' | 'onPause'> {
  writer: RecordWriter;
  programs: Programs | ReproError;
  keep: boolean;
  signal: AbortSignal;
  beforeStep: (number: number) => void;
  afterStep?: (step: LiveStep) => unknown;
}

/** An attempt is redone only after a retryable error or a missed trigger: never for its outcome. */
export async function runWithRetries(job: Job, context: AttemptContext): Promise<CaseRun> {
  const { writer } = context;
  for (let number = 1; ; number++) {
    writer.event({ type: 'try-started', step: 0, number });
    const end = await attemptOnce(job, context);
    writer.event({ type: 'try-ended', step: 0, ...end });
    if (writer.trouble) throw writer.trouble;

    const run = toCaseRun(writer.record, writer.out, writer.file);
    const { outcome, missedTriggers } = run.verdict;
    const missedByChance =
      outcome === 'inconclusive' && missedTriggers.length > 0 && job.canMeetTriggers;
    const isRetryable = end.how === 'spoiled' && outcome !== 'broken';
    if (number === MOST_ATTEMPTS || !(isRetryable || missedByChance)) return run;
  }
}

async function attemptOnce(
  { plan, scenario }: Job,
  { writer, programs, ...options }: AttemptContext,
): Promise<AttemptEnd> {
  if (programs instanceof ReproError) return { how: 'error', reason: programs.message };
  const { runtime, clients } = programs;
  const phrases = signaturesFor(scenario).flatMap((it) => it.phrases ?? []);
  return runAttempt({
    plan,
    settings: scenario.cluster,
    runtime,
    clientPrograms: Object.fromEntries(clients.map((it) => [it.program, it.binary.path])),
    recorder: writer,
    hold: holdAt(options, writer),
    phrases,
    ...options,
  });
}
