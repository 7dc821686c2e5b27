import { setMaxListeners } from 'node:events';
import { dirname } from 'node:path';
import type { Case } from '../model/case.ts';
import type { Tool } from '../model/launch.ts';
import type { CaseRecord, RecordHeader } from '../model/record.ts';
import type { Progress, Reporter } from '../model/reporter.ts';
import type { CaseRun, Run } from '../model/results.ts';
import type { Expectation } from '../model/settings.ts';
import type { Version } from '../model/version.ts';
import { withdrawalOf } from '../model/withdrawal.ts';
import type { OutFolder } from '../records/out-folder.ts';
import { RecordWriter, replaceHeader } from '../records/writer.ts';
import { ReproError } from '../util/errors.ts';
import { unique } from '../util/lists.ts';
import { runWithRetries } from './attempts.ts';
import { toCaseRun } from './case-run.ts';
import { headerOf } from './header.ts';
import type { Job } from './jobs.ts';
import type { RunnerOptions } from './options.ts';
import { type ProgramLoader, type Programs, whyUnavailable } from './programs.ts';
import { CaseQueue, concurrencyOf, type Turn } from './queue.ts';

interface ReadyJob {
  job: Job;
  header: RecordHeader;
  /** Or why they cannot be had. */
  programs: Programs | ReproError;
}

/** A run with its whole record, which is large: hold on to `run` alone, and `run.load` reads it again. */
export interface TriedJob {
  run: CaseRun;
  record: CaseRecord;
}

/** What a command makes of its runs, for the reports. */
export type Findings = Pick<Run, 'conclusion' | 'exploration'>;

/** Runs jobs side by side, records them in one folder, and tells its reporters how they go. */
export class Runner {
  readonly signal: AbortSignal;
  /** How many cases start at once. */
  readonly jobs: number;
  private readonly queue: CaseQueue;
  /** The runs of each call, in the order of the calls, since a later one may finish first. */
  private batches: CaseRun[][] = [];
  private readonly versionsRun = new Set<Version>();
  private readonly halt = new AbortController();

  constructor(
    readonly out: OutFolder,
    private readonly loadPrograms: ProgramLoader,
    private readonly reporters: Reporter[],
    private readonly options: RunnerOptions,
  ) {
    const concurrency = concurrencyOf(options.pauseAt === undefined ? options.jobs : 1);
    this.jobs = concurrency.working;
    this.queue = new CaseQueue(concurrency);
    this.signal = AbortSignal.any([this.halt.signal, ...(options.signal ? [options.signal] : [])]);
    setMaxListeners(0, this.signal);
  }

  /** Gets a program, or else says why it cannot be had. */
  whyUnavailable(tool: Tool, images?: Case['images']): Promise<string | undefined> {
    return whyUnavailable(this.loadPrograms, tool, { images });
  }

  /** Tells the user how work other than a case is going. */
  say(progress: Progress): void {
    this.options.onProgress?.(progress);
  }

  /** Gets every program that these jobs need. Says why, for each one that cannot be had. */
  async fetchProgramsOf(jobs: Job[]): Promise<string[]> {
    const ready = await Promise.all(jobs.map((job) => this.prepare(job)));
    return unique(
      ready.flatMap((it) => (it.programs instanceof ReproError ? it.programs.message : [])),
    );
  }

  /**
   * The jobs' runs, in their order. After an interruption, only those that had begun.
   * `more` is how many jobs the caller expects to run next.
   */
  async run(jobs: Job[], more = 0): Promise<CaseRun[]> {
    const batch: CaseRun[] = [];
    this.batches.push(batch);
    // Everything is fetched first: a build beside a cluster would starve it into elections.
    const ready = await Promise.all(jobs.map((job) => this.prepare(job)));
    for (const it of this.reporters) it.onPlanned?.(ready.map(({ header }) => header));

    for (const it of this.reporters) it.onQueued?.(jobs.length, more);

    const runs = ready.map((it) =>
      this.runInTurn(it).catch((error: unknown) => {
        this.stop(error);
        return undefined;
      }),
    );
    const finished = (await Promise.all(runs)).filter((it) => it !== undefined);
    for (const run of finished) batch.push(run);
    this.halt.signal.throwIfAborted();
    return finished;
  }

  /** For a search, which cannot go on from part of an answer: an interruption rejects. */
  async runWhole(jobs: Job[]): Promise<CaseRun[]> {
    const runs = await this.run(jobs);
    this.signal.throwIfAborted();
    return runs;
  }

  /** Runs a job that is in no report, unless it is kept. An interruption rejects. */
  async tryOut(job: Job, turn?: Turn): Promise<TriedJob> {
    const ready = await this.prepare(job);
    const tried = await this.queue.run((onStep) => {
      this.signal.throwIfAborted();
      return this.runJob(ready, onStep);
    }, turn);
    for (const it of this.reporters) it.onTriedOut?.(ready.header);
    if (this.signal.aborted) this.discard(tried.run);
    this.signal.throwIfAborted();
    return tried;
  }

  /** Removes the record of a run that was tried out. */
  discard({ result }: CaseRun): void {
    this.out.clear(`${dirname(result.record)}/`);
  }

  /** Judges a finished run again, for an expectation that was not known when it started. */
  async revise(run: CaseRun, expect: Expectation): Promise<CaseRun> {
    const { record: file } = run.result;
    const header = { ...run.header, expect };
    replaceHeader(this.out, file, header);
    const revised = toCaseRun({ ...(await run.load()), header }, this.out, file);
    this.batches = this.batches.map((runs) => runs.map((it) => (it === run ? revised : it)));
    return revised;
  }

  /** Adds a run that was tried out to the reports. */
  keep(run: CaseRun): void {
    this.batches.push([run]);
    for (const it of this.reporters) it.onPlanned?.([run.header]);
  }

  /** Ends every case that is under way, because of an error. The run then counts as interrupted. */
  stop(error: unknown): void {
    this.halt.abort(error);
  }

  async end(findings: Findings = {}): Promise<Run> {
    const unused = Object.keys(this.options.binaries ?? {}).filter(
      (it) => !this.versionsRun.has(it),
    );
    const unusedBinaries = unused.length > 0 ? unused : undefined;
    const cases = unique(this.batches.flat());
    const { conclusion, exploration } = findings;
    const run = {
      cases,
      interrupted: this.signal.aborted,
      conclusion: conclusion && (withdrawalOf({ conclusion, exploration, cases }) ?? conclusion),
      exploration,
      unusedBinaries,
    };
    for (const it of this.reporters) await it.onEnd?.(run);
    return run;
  }

  private async prepare(job: Job): Promise<ReadyJob> {
    const programs = await this.loadPrograms(
      job.plan.tools,
      job.scenario,
      job.plan.clientTools,
    ).catch((error: unknown) => {
      if (this.signal.aborted) return new ReproError('interrupted');
      if (error instanceof ReproError) return error;
      throw error;
    });
    for (const { version } of job.plan.tools) this.versionsRun.add(version);
    const fetched = programs instanceof ReproError ? { binaries: [], clients: [] } : programs;
    return { job, programs, header: headerOf(job, fetched, this.options) };
  }

  /** A case at etcd's own timing takes longest, so it goes early, unless the cases run one by one. */
  private turnOf({ scenario }: Job): Turn {
    return { rank: scenario.cluster.timing === 'real' && this.jobs > 1 ? -1 : 0 };
  }

  private async runInTurn(ready: ReadyJob): Promise<CaseRun | undefined> {
    const ran = await this.queue.run(async (onStep) => {
      if (this.signal.aborted) return undefined;
      const { run, record } = await this.runJob(ready, onStep);
      // Told at once, since a listener may interrupt the run, but not waited for by the next case.
      return { run, told: Promise.all(this.reporters.map(async (it) => it.onCase?.(run, record))) };
    }, this.turnOf(ready.job));
    await ran?.told;
    return ran?.run;
  }

  private async runJob({ job, header, programs }: ReadyJob, onStep: () => void): Promise<TriedJob> {
    const writer = new RecordWriter(this.out, { ...header, startedAt: new Date().toISOString() });
    const { keep = false, onStep: afterStep, pauseAt, onPause } = this.options;
    const run = await runWithRetries(job, {
      writer,
      programs,
      keep,
      signal: this.signal,
      beforeStep: (step) => {
        onStep();
        for (const it of this.reporters) it.onStep?.(header, step);
      },
      afterStep,
      pauseAt,
      onPause,
    });
    return { run, record: writer.record };
  }
}
