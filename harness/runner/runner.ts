import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import { dirname } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { casesOf } from '../commands/load.ts';
import { type FinishedRun, publish } from '../commands/reporters.ts';
import { type Case, versionsOf } from '../model/case.ts';
import { type CaseRecord, stepsOf } from '../model/record.ts';
import type { CaseRun, Conclusion } from '../model/results.ts';
import type { Version } from '../model/version.ts';
import { OutFolder } from '../records/out-folder.ts';
import { RecordWriter } from '../records/writer.ts';
import { ReleaseUnavailable } from '../releases/releases.ts';
import { CasePages } from '../report/html/case/pages.tsx';
import { ReproError } from '../util/errors.ts';
import { runWithRetries } from './attempts.ts';
import { headerOf, type RerunOptions } from './header.ts';
import type { Job } from './jobs.ts';
import { ensureValidOptions } from './options.ts';
import { createProgramLoader, type ProgramLoader, type Supply } from './programs.ts';

export interface RunnerOptions extends RerunOptions {
  /** The run's folder; by default a new one under `reports/`. */
  out?: string;
  /** How many cases run at once. */
  jobs?: number;
  /** Leave each cluster's data folders. */
  keep?: boolean;
  onCase?: (run: CaseRun) => void;
}

/** One more than the cores, since a case spends much of its time waiting on etcd's timers. */
function defaultJobs(): number {
  return Math.min(availableParallelism() + 1, 8);
}

/** Runs jobs into one folder, and reports on them. Every command that starts etcd works in one. */
export class Runner {
  readonly signal: AbortSignal;
  private readonly limit: LimitFunction;
  private readonly runs = new Set<CaseRun>();
  private readonly pages = new CasePages();
  private readonly halt = new AbortController();

  private constructor(
    readonly out: OutFolder,
    private readonly loadPrograms: ProgramLoader,
    private readonly options: RunnerOptions,
  ) {
    this.limit = pLimit(options.jobs ?? defaultJobs());
    this.signal = AbortSignal.any([this.halt.signal, ...(options.signal ? [options.signal] : [])]);
    setMaxListeners(0, this.signal);
  }

  /** The inputs are files that must outlive the clearing of an earlier run. */
  static async open(options: RunnerOptions, inputs: string[] = []): Promise<Runner> {
    ensureValidOptions(options);
    const loadPrograms = await createProgramLoader(options);
    const out = OutFolder.open(options.out);
    for (const file of inputs) out.ensureSpared(file);
    out.clear();
    return new Runner(out, loadPrograms, options);
  }

  /** How many cases run at once. */
  get jobs(): number {
    return this.limit.concurrency;
  }

  /** Keeps a generated matrix in the run's folder, so that its cases can be run again from there. */
  store(file: string, matrix: string): Case[] {
    this.out.write(file, matrix);
    return casesOf(matrix, this.out.at(file));
  }

  /** Gets a release, or else says why it cannot be had. */
  async whyUnavailable(version: Version, images: Case['images'] = {}): Promise<string | undefined> {
    try {
      await this.loadPrograms([{ version, program: 'etcd' }], images);
      return undefined;
    } catch (error) {
      if (error instanceof ReleaseUnavailable) return error.message;
      throw error;
    }
  }

  /** The jobs' runs, in their order. After an interruption, only those that had begun. */
  async run(jobs: Job[]): Promise<CaseRun[]> {
    // Everything is fetched first: a build beside a cluster would starve it into elections.
    const ready = await Promise.all(
      jobs.map(async (job) => ({ job, programs: await this.suppliesFor(job) })),
    );
    for (const { scenario, plan } of jobs) {
      const versions = [...versionsOf(scenario), ...plan.tools.map((it) => it.version)];
      this.pages.expect(scenario.matrix.name, versions);
    }

    const runs = ready.map(({ job, programs }) =>
      this.runInTurn(job, programs).catch((error: unknown) => {
        this.halt.abort(error);
        return undefined;
      }),
    );
    const finished = (await Promise.all(runs)).filter((it) => it !== undefined);
    this.halt.signal.throwIfAborted();
    for (const run of finished) this.runs.add(run);
    return finished;
  }

  /** For a search, which cannot go on from part of an answer: an interruption rejects. */
  async runWhole(jobs: Job[]): Promise<CaseRun[]> {
    const runs = await this.run(jobs);
    this.signal.throwIfAborted();
    return runs;
  }

  /** Removes a run's record, and leaves it out of the reports. */
  discard(run: CaseRun): void {
    this.runs.delete(run);
    this.pages.forget(run);
    this.out.clear(`${dirname(run.result.record)}/`);
  }

  /** Writes the reports: of every run so far, or of those given. */
  finish(conclusion?: Conclusion, cases = [...this.runs]): Promise<FinishedRun> {
    return publish({ cases, interrupted: this.signal.aborted, conclusion }, this.out, this.pages);
  }

  private suppliesFor({ plan, scenario }: Job): Promise<Supply> {
    return this.loadPrograms(plan.tools, scenario.images).catch((error: unknown) => {
      if (this.signal.aborted) return new ReproError('interrupted');
      if (error instanceof ReproError) return error;
      throw error;
    });
  }

  private async runInTurn(job: Job, programs: Supply): Promise<CaseRun | undefined> {
    const ran = await this.limit(() =>
      this.signal.aborted ? undefined : this.runJob(job, programs),
    );
    // While the next case starts. A page that fails now fails again once results.json is written.
    if (ran) await this.pages.draw(ran.run, ran.record).catch(() => undefined);
    return ran?.run;
  }

  private async runJob(job: Job, programs: Supply): Promise<{ run: CaseRun; record: CaseRecord }> {
    const binaries = programs instanceof ReproError ? [] : programs.binaries;
    const writer = new RecordWriter(this.out, headerOf(job, binaries, this.options));
    const subject = `${job.scenario.matrix.name}/${job.scenario.name}${job.repeat > 1 ? ` #${job.repeat}` : ''}`;
    const steps = stepsOf(writer.record.header);
    const onStep = (number: number): void =>
      this.options.onProgress?.({
        subject,
        text: `${number}/${steps.length} ${steps[number - 1]?.title ?? ''}`,
        fleeting: true,
      });

    const { keep = false } = this.options;
    const run = await runWithRetries(job, { writer, programs, keep, signal: this.signal, onStep });
    this.options.onProgress?.({ subject, text: '', fleeting: true, done: true });
    this.options.onCase?.(run);
    return { run, record: writer.record };
  }
}
