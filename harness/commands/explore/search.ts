import pLimit from 'p-limit';
import { expectationMetBy, outcomeKeyOf } from '../../model/outcome-key.ts';
import type { CaseResult, CaseRun } from '../../model/results.ts';
import type { Expectation } from '../../model/settings.ts';
import type { Version } from '../../model/version.ts';
import { planAlike } from '../../runner/jobs.ts';
import type { RunnerOptions } from '../../runner/options.ts';
import type { Runner } from '../../runner/runner.ts';
import { ReproError } from '../../util/errors.ts';
import { storeMatrix } from '../reported-run.ts';
import { Generator } from './generator.ts';
import { matrixFor, type Procedure } from './procedure.ts';
import { shrink } from './shrink.ts';
import { type Trial, Trials } from './trials.ts';

export interface SearchOptions extends RunnerOptions {
  /** No procedure is begun after this long. A failure seen by then is still confirmed. */
  budgetSeconds?: number;
  /** Stop at the first confirmed failure. */
  first?: boolean;
}

export interface Find extends Pick<CaseResult, 'outcome' | 'signatures' | 'summary'> {
  /** The file of the shrunk procedure, as an ordinary matrix. */
  matrix: string;
  seenAfterSeconds: number;
}

const DEFAULT_BUDGET_SECONDS = 600;
export const CONFIRMING_RUNS = 5;
/** While shrinking, a procedure must fail this often to be taken. */
const RUNS_TO_SHRINK = 2;
/** A failure that does not come every time is given this many chances, with other procedures. */
const MOST_CONFIRMATIONS = 3;
/** After so many draws in a row that are not new, every procedure has been tried. */
const MOST_DRAWS = 500;
const MOST_ERRORS = 10;

export class Search {
  readonly trials: Trials;
  /** By the failure's key. */
  readonly finds = new Map<string, Find>();
  /** The runs that the report shows: confirmations, and sightings that led to none. */
  readonly notable: CaseRun[] = [];
  /** How often each failure was taken up, by its key. */
  readonly confirmations = new Map<string, number>();
  /** Runs that said nothing about etcd. */
  readonly errors: string[] = [];
  followUps = 0;
  private written = 0;
  private readonly confirming = new Set<string>();
  /** A failure in hand gets the whole machine: no procedure is begun while this is held. */
  private readonly attention = pLimit(1);
  private readonly generator: Generator;
  private readonly began = performance.now();

  constructor(
    private readonly runner: Runner,
    versions: Version[],
    private readonly options: SearchOptions,
  ) {
    this.trials = new Trials(runner, options.timing);
    this.generator = new Generator(versions, options.seed ?? 1);
  }

  get seconds(): number {
    return (performance.now() - this.began) / 1000;
  }

  private get isOutOfTime(): boolean {
    return this.seconds > (this.options.budgetSeconds ?? DEFAULT_BUDGET_SECONDS);
  }

  private get goesOn(): boolean {
    return !this.isOutOfTime && !(this.options.first && this.finds.size > 0);
  }

  /** One worker. Several share a search. */
  async work(): Promise<void> {
    while (await this.attention(() => this.goesOn)) {
      const trial = this.draw();
      if (!trial) return;
      const run = await this.trials.run(trial);
      const { outcome } = run.verdict;
      const failure =
        (outcome === 'broken' || outcome === 'reproduced') && expectationMetBy(run.verdict);
      if (failure && this.isWorthConfirming(outcomeKeyOf(run.verdict)))
        await this.confirm(trial.procedure, failure, run);
      else if (outcome === 'error') this.noteError(run);
      else this.runner.discard(run);
      if (!failure) this.generator.learnFrom(trial.procedure, run);
      this.say(
        `${this.trials.all.length} procedures tried in ${Math.round(this.seconds)} s, ${this.finds.size} found`,
      );
    }
  }

  private noteError(run: CaseRun): void {
    this.notable.push(run);
    if (this.errors.push(run.result.summary) < MOST_ERRORS) return;
    throw new ReproError(
      `the search was given up after ${MOST_ERRORS} errors. The last: ${run.result.summary}`,
    );
  }

  private draw(): Trial | undefined {
    for (let draws = 0; draws < MOST_DRAWS; draws++) {
      const { procedure, isFollowUp } = this.generator.next();
      const trial = this.trials.lookUp(procedure);
      if (!trial?.isNew) continue;
      if (isFollowUp) this.followUps++;
      return trial;
    }
    return undefined;
  }

  private isWorthConfirming(outcomeKey: string): boolean {
    const isSettled = this.confirming.has(outcomeKey) || this.finds.has(outcomeKey);
    return !isSettled && (this.confirmations.get(outcomeKey) ?? 0) < MOST_CONFIRMATIONS;
  }

  private async confirm(procedure: Procedure, expect: Expectation, match: CaseRun): Promise<void> {
    const outcomeKey = outcomeKeyOf(match.verdict);
    const seconds = Math.round(this.seconds);
    this.confirming.add(outcomeKey);
    this.confirmations.set(outcomeKey, (this.confirmations.get(outcomeKey) ?? 0) + 1);
    this.say(`after ${seconds} s, shrinking a procedure that ${outcomeKey}`, true);

    const name = `failure-${++this.written}.yaml`;
    const { text, cases, runs } = await this.attention(async () => {
      const smallest = await shrink(
        procedure,
        (it) => this.failsAgain(it, outcomeKey),
        this.runner.jobs,
      );
      const title = `${smallest.stages.map((it) => it.version).join(' → ')} ${outcomeKey}`;
      const text = matrixFor(smallest, { title, name: 'affected', expect });
      // It is confirmed from the very text that is handed over.
      const cases = storeMatrix(this.runner, `tried/${name}`, text);
      const jobs = planAlike(cases, { timing: this.options.timing }, 1, CONFIRMING_RUNS);
      return { text, cases, runs: await this.runner.runWhole(jobs) };
    });
    // Lest a shortcut be the cause. This run mostly waits, so the search goes on beside it.
    if (runs.every((it) => it.result.asExpected)) {
      const real = planAlike(cases, { timing: 'real' }, CONFIRMING_RUNS + 1, 1);
      runs.push(...(await this.runner.runWhole(real)));
    }
    const isConfirmed = runs.every((it) => it.result.asExpected);
    this.notable.push(...runs, ...(isConfirmed ? [] : [match]));
    if (isConfirmed) {
      const file = `found/${name}`;
      this.runner.out.write(file, text);
      this.runner.discard(match);
      const { outcome, signatures, summary } = (runs[0] ?? match).result;
      const matrix = this.runner.out.at(file);
      this.finds.set(outcomeKey, {
        matrix,
        outcome,
        signatures,
        summary,
        seenAfterSeconds: seconds,
      });
      this.say(`found ${matrix}`, true);
    }
    this.confirming.delete(outcomeKey);
  }

  private async failsAgain(procedure: Procedure, outcomeKey: string): Promise<boolean> {
    const trial = this.trials.lookUp(procedure);
    if (!trial) return false;
    while (trial.outcomeKeys.every((it) => it === outcomeKey)) {
      if (trial.outcomeKeys.length >= RUNS_TO_SHRINK) return true;
      if (this.isOutOfTime) return false;
      this.runner.discard(await this.trials.run(trial));
    }
    return false;
  }

  private say(text: string, done?: boolean): void {
    this.options.onProgress?.({ subject: 'explore', text, done });
  }
}
