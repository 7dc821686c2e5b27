import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import { dirname } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { judge } from '../checks/judge.ts';
import { runTry, type TryEnd } from '../engine/run-try.ts';
import type { Case } from '../model/case.ts';
import { ReproError } from '../model/errors.ts';
import { stepsOf } from '../model/record.ts';
import type { CaseRun, Conclusion } from '../model/results.ts';
import { headerOf, type RerunOptions } from './header.ts';
import type { Job } from './jobs.ts';
import { casesOf } from './load.ts';
import { ensureValidOptions } from './options.ts';
import { toCaseRun } from './records/case-run.ts';
import { OutFolder } from './records/out-folder.ts';
import { type FinishedRun, publish } from './records/publish.ts';
import { RecordWriter } from './records/writer.ts';
import { createSupplier, type Supplied, type Supplier } from './supplies.ts';

export interface LabOptions extends RerunOptions {
  /** The run's folder; by default a new one under `reports/`. */
  out?: string;
  /** How many cases run at once. */
  jobs?: number;
  /** Leave each cluster's data folders. */
  keep?: boolean;
  onCase?: (run: CaseRun) => void;
}

/** A try is redone only if chance spoiled it or a trigger was missed: never for its outcome. */
const MOST_TRIES = 5;

/** One more than the cores, since a case spends much of its time waiting on etcd's timers. */
export function defaultJobs(): number {
  return Math.min(availableParallelism() + 1, 8);
}

/** Runs jobs into one folder, and reports on them. Every command that starts etcd works in one. */
export class Lab {
  readonly signal: AbortSignal;
  private readonly limit: LimitFunction;
  private readonly runs = new Set<CaseRun>();
  private readonly halt = new AbortController();

  private constructor(
    readonly out: OutFolder,
    readonly supply: Supplier,
    private readonly options: LabOptions,
  ) {
    this.limit = pLimit(options.jobs ?? defaultJobs());
    this.signal = AbortSignal.any([this.halt.signal, ...(options.signal ? [options.signal] : [])]);
    setMaxListeners(0, this.signal);
  }

  /** The inputs are files that must outlive the clearing of an earlier run. */
  static async open(options: LabOptions, inputs: string[] = []): Promise<Lab> {
    ensureValidOptions(options);
    const supply = await createSupplier(options);
    const out = OutFolder.open(options.out);
    for (const file of inputs) out.ensureSpared(file);
    out.clear();
    return new Lab(out, supply, options);
  }

  /** Keeps a generated matrix in the run's folder, so that its cases can be run again from there. */
  store(file: string, matrix: string): Case[] {
    this.out.write(file, matrix);
    return casesOf(matrix, this.out.at(file));
  }

  /** The jobs' runs, in their order. After an interruption, only those that had begun. */
  async run(jobs: Job[]): Promise<CaseRun[]> {
    // Everything is fetched first: a build beside a cluster would starve it into elections.
    const supplies = await Promise.all(jobs.map((job) => this.suppliesFor(job)));

    const runs = jobs.map((job, index) =>
      this.limit(() => {
        const supplied = supplies[index];
        return this.signal.aborted || !supplied ? undefined : this.runJob(job, supplied);
      }).catch((error: unknown) => {
        this.halt.abort(error);
        return undefined;
      }),
    );
    const finished = (await Promise.all(runs)).filter((it) => it !== undefined);
    this.halt.signal.throwIfAborted();
    for (const run of finished) this.runs.add(run);
    return finished;
  }

  /** Removes a run's record, and leaves it out of the reports. */
  discard(run: CaseRun): void {
    this.runs.delete(run);
    this.out.clear(`${dirname(run.result.record)}/`);
  }

  /** Writes the reports: of every run so far, or of those given. */
  finish(conclusion?: Conclusion, cases = [...this.runs]): Promise<FinishedRun> {
    return publish({ cases, interrupted: this.signal.aborted, conclusion }, this.out);
  }

  private suppliesFor({ plan, scenario }: Job): Promise<Supplied | ReproError> {
    return this.supply(plan.tools, scenario.images).catch((error: unknown) => {
      if (this.signal.aborted) return new ReproError('interrupted');
      if (error instanceof ReproError) return error;
      throw error;
    });
  }

  private async runJob(job: Job, supplied: Supplied | ReproError): Promise<CaseRun> {
    const binaries = supplied instanceof ReproError ? [] : supplied.binaries;
    const writer = new RecordWriter(this.out, headerOf(job, binaries, this.options));
    const subject = `${job.scenario.matrix.name}/${job.scenario.name}${job.repeat > 1 ? ` #${job.repeat}` : ''}`;
    const steps = stepsOf(writer.record.header);
    const onStep = (number: number): void =>
      this.options.onProgress?.({
        subject,
        text: `${number}/${steps.length} ${steps[number - 1]?.title ?? ''}`,
        fleeting: true,
      });

    for (let number = 1; number <= MOST_TRIES; number++) {
      writer.event({ type: 'try-started', step: 0, number });
      const end: TryEnd =
        supplied instanceof ReproError
          ? { how: 'error', reason: supplied.message }
          : await runTry({
              plan: job.plan,
              settings: job.scenario.cluster,
              runtime: supplied.runtime,
              recorder: writer,
              keep: this.options.keep ?? false,
              signal: this.signal,
              onStep,
            });
      writer.event({ type: 'try-ended', step: 0, ...end });
      if (writer.trouble) throw writer.trouble;
      const missedTrigger =
        end.how === 'finished' &&
        job.scenario.requires.length > 0 &&
        judge(writer.record).outcome === 'inconclusive';
      if (end.how !== 'spoiled' && !missedTrigger) break;
    }

    const run = toCaseRun(writer.record, this.out, writer.file);
    this.options.onProgress?.({ subject, text: '', fleeting: true, done: true });
    this.options.onCase?.(run);
    return run;
  }
}
