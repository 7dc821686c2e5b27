import { runTry, type TryEnd } from '../../engine/run-try.ts';
import { ReproError } from '../../model/errors.ts';
import type { CaseRun } from '../../model/results.ts';
import type { Job } from '../jobs.ts';
import { toCaseRun } from '../records/case-run.ts';
import type { RecordWriter } from '../records/writer.ts';
import type { Supply } from './supplies.ts';

const MOST_TRIES = 5;

interface Bench {
  writer: RecordWriter;
  supplied: Supply;
  keep: boolean;
  signal: AbortSignal;
  onStep: (number: number) => void;
}

/** A try is redone only if chance spoiled it or a trigger was missed: never for its outcome. */
export async function tryUntilTelling(job: Job, bench: Bench): Promise<CaseRun> {
  const { writer } = bench;
  for (let number = 1; ; number++) {
    writer.event({ type: 'try-started', step: 0, number });
    const end = await tryOnce(job, bench);
    writer.event({ type: 'try-ended', step: 0, ...end });
    if (writer.trouble) throw writer.trouble;

    const run = toCaseRun(writer.record, writer.out, writer.file);
    const { outcome, missedTriggers } = run.verdict;
    const missedByChance =
      outcome === 'inconclusive' && missedTriggers.length > 0 && job.canMeetTriggers;
    if (number === MOST_TRIES || (end.how !== 'spoiled' && !missedByChance)) return run;
  }
}

async function tryOnce(
  { plan, scenario }: Job,
  { writer, supplied, ...options }: Bench,
): Promise<TryEnd> {
  if (supplied instanceof ReproError) return { how: 'error', reason: supplied.message };
  const { runtime } = supplied;
  return runTry({ plan, settings: scenario.cluster, runtime, recorder: writer, ...options });
}
