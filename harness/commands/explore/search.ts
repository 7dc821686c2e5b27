import pLimit from 'p-limit';
import { ReproError } from '../../model/errors.ts';
import { expectationMetBy, gistOf } from '../../model/gist.ts';
import type { CaseResult, CaseRun } from '../../model/results.ts';
import type { Expectation } from '../../model/settings.ts';
import type { Version } from '../../model/version.ts';
import { planAlike } from '../jobs.ts';
import type { Lab, LabOptions } from '../lab/lab.ts';
import { Generator } from './generator.ts';
import { matrixFor, type Procedure } from './procedure.ts';
import { shrink } from './shrink.ts';
import { type Trial, Trials } from './trials.ts';

export interface SearchOptions extends LabOptions {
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
export const CONFIRMATIONS = 5;
/** While shrinking, a procedure must fail this often to be taken. */
const RUNS_TO_SHRINK = 2;
/** A failure that does not come every time is given this many chances, with other procedures. */
const MOST_PURSUITS = 3;
/** After so many draws in a row that are not new, every procedure has been tried. */
const MOST_DRAWS = 500;
const MOST_ERRORS = 10;

export class Search {
  readonly trials: Trials;
  /** By the failure's gist. */
  readonly finds = new Map<string, Find>();
  /** The runs that the report shows: confirmations, and sightings that led to none. */
  readonly notable: CaseRun[] = [];
  /** How often each failure was pursued, by its gist. */
  readonly pursuits = new Map<string, number>();
  /** Runs that said nothing about etcd. */
  readonly errors: string[] = [];
  followUps = 0;
  private written = 0;
  private readonly pursuing = new Set<string>();
  /** A failure in hand gets the whole machine: no procedure is begun while this is held. */
  private readonly attention = pLimit(1);
  private readonly generator: Generator;
  private readonly began = performance.now();

  constructor(
    private readonly lab: Lab,
    versions: Version[],
    private readonly options: SearchOptions,
  ) {
    this.trials = new Trials(lab, options.timing);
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
      if (failure && this.isWorthPursuing(gistOf(run.verdict)))
        await this.pursue(trial.procedure, failure, run);
      else if (outcome === 'error') this.noteError(run);
      else this.lab.discard(run);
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

  private isWorthPursuing(gist: string): boolean {
    const isSettled = this.pursuing.has(gist) || this.finds.has(gist);
    return !isSettled && (this.pursuits.get(gist) ?? 0) < MOST_PURSUITS;
  }

  private async pursue(
    procedure: Procedure,
    expect: Expectation,
    sighting: CaseRun,
  ): Promise<void> {
    const gist = gistOf(sighting.verdict);
    const seconds = Math.round(this.seconds);
    this.pursuing.add(gist);
    this.pursuits.set(gist, (this.pursuits.get(gist) ?? 0) + 1);
    this.say(`after ${seconds} s, shrinking a procedure that ${gist}`, true);

    const name = `failure-${++this.written}.yaml`;
    const { text, cases, runs } = await this.attention(async () => {
      const smallest = await shrink(procedure, (it) => this.failsAgain(it, gist), this.lab.jobs);
      const title = `${smallest.stages.map((it) => it.version).join(' → ')} ${gist}`;
      const text = matrixFor(smallest, { title, name: 'affected', expect });
      // It is confirmed from the very text that is handed over.
      const cases = this.lab.store(`tried/${name}`, text);
      const jobs = planAlike(cases, { timing: this.options.timing }, 1, CONFIRMATIONS);
      return { text, cases, runs: await this.lab.runWhole(jobs) };
    });
    // Lest a shortcut be the cause. This run mostly waits, so the search goes on beside it.
    if (runs.every((it) => it.result.asExpected)) {
      const real = planAlike(cases, { timing: 'real' }, CONFIRMATIONS + 1, 1);
      runs.push(...(await this.lab.runWhole(real)));
    }
    const isConfirmed = runs.every((it) => it.result.asExpected);
    this.notable.push(...runs, ...(isConfirmed ? [] : [sighting]));
    if (isConfirmed) {
      const file = `found/${name}`;
      this.lab.out.write(file, text);
      this.lab.discard(sighting);
      const { outcome, signatures, summary } = (runs[0] ?? sighting).result;
      const matrix = this.lab.out.at(file);
      this.finds.set(gist, { matrix, outcome, signatures, summary, seenAfterSeconds: seconds });
      this.say(`found ${matrix}`, true);
    }
    this.pursuing.delete(gist);
  }

  private async failsAgain(procedure: Procedure, gist: string): Promise<boolean> {
    const trial = this.trials.lookUp(procedure);
    if (!trial) return false;
    while (trial.gists.every((it) => it === gist)) {
      if (trial.gists.length >= RUNS_TO_SHRINK) return true;
      if (this.isOutOfTime) return false;
      this.lab.discard(await this.trials.run(trial));
    }
    return false;
  }

  private say(text: string, done?: boolean): void {
    this.options.onProgress?.({ subject: 'explore', text, done });
  }
}
