import pLimit from 'p-limit';
import { type Exploration, isConfirmed, reliabilityOf } from '../../model/exploration.ts';
import { outcomeKeyOf } from '../../model/outcome-key.ts';
import type { CaseRun } from '../../model/results.ts';
import type { Version } from '../../model/version.ts';
import type { RunnerOptions } from '../../runner/options.ts';
import type { Runner, TriedJob } from '../../runner/runner.ts';
import { unique } from '../../util/lists.ts';
import { confirm, type Confirmation, nameOf, type Sighting } from './confirm.ts';
import { Generator } from './generator.ts';
import { featuresOf } from './novelty.ts';
import { type Means, planOf } from './planning.ts';
import { allChoicesOf, beginningOf, type Procedure } from './procedure.ts';
import { shrink } from './shrink.ts';
import type { Trials } from './trials.ts';
import { write } from './write.ts';

export interface SearchOptions extends RunnerOptions {
  /** No procedure is begun after this long. A failure seen by then is still confirmed. */
  budgetSeconds?: number;
  /** Stop at the first confirmed failure. */
  first?: boolean;
}

const DEFAULT_BUDGET_SECONDS = 600;
/** A known bug has its matrix already, so it is shrunk only until it can be told from the rest. */
const MOST_RUNS_TO_SHRINK = { known: 9, new: 60 };
/** A failure that does not come every time is given this many chances, with other procedures. */
const MOST_CHANCES = 2;
/** After so many draws in a row that are not new, every procedure has been tried. */
const MOST_DRAWS = 100;
/** The search is given up once this many runs, and most of all, have ended in an error. */
const MOST_ERRORS = 10;

export class Search {
  /** By the failure's name. */
  readonly confirmations = new Map<string, Confirmation>();
  /** Runs that said nothing about etcd. */
  readonly errors: CaseRun[] = [];
  readonly covered: Exploration['covered'] = {};
  readonly generator: Generator;
  procedures = 0;
  followUps = 0;
  /** The name of what each procedure that was begun came to, by its fingerprint. */
  private readonly outcomes = new Map<string, Promise<string>>();
  private readonly chances = new Map<string, number>();
  private readonly inHand = new Map<string, Promise<void>>();
  /** One failure at a time, so that the search keeps half of the machine. */
  private readonly shrinking = pLimit(1);
  private readonly pending = new Set<Promise<void>>();
  private readonly began = performance.now();
  private crash?: Error;

  constructor(
    private readonly runner: Runner,
    private readonly trials: Trials,
    path: Version[],
    private readonly means: Means,
    private readonly options: SearchOptions,
  ) {
    this.generator = new Generator(path, options.seed ?? 1, means);
  }

  get seconds(): number {
    return Math.round((performance.now() - this.began) / 1000);
  }

  private get hasTime(): boolean {
    const { budgetSeconds = DEFAULT_BUDGET_SECONDS, first } = this.options;
    const isDone = first && [...this.confirmations.values()].some((it) => isConfirmed(it.find));
    const isFutile = this.errors.length >= Math.max(MOST_ERRORS, this.procedures);
    const isStopped = this.runner.signal.aborted || this.crash;
    return (
      performance.now() - this.began < budgetSeconds * 1000 && !isDone && !isFutile && !isStopped
    );
  }

  async run(): Promise<void> {
    await Promise.all(Array.from({ length: this.trials.atOnce }, () => this.work()));
    while (this.pending.size > 0) await Promise.all(this.pending);
    if (this.crash && !this.options.signal?.aborted) throw this.crash;
  }

  private async work(): Promise<void> {
    for (let draws = 0; draws < MOST_DRAWS; draws++) {
      // With `first`, a failure in hand gets the whole machine.
      while (this.options.first && this.inHand.size > 0) await Promise.all(this.inHand.values());
      if (!this.hasTime) return;
      const { procedure, isFollowUp } = this.generator.next();
      const fingerprint = planOf(procedure, this.means)?.fingerprint;
      if (fingerprint === undefined || this.outcomes.has(fingerprint)) continue;
      draws = 0;
      if (isFollowUp) this.followUps++;
      await new Promise<void>(
        (onIdle) => void this.track(this.try(fingerprint, procedure, onIdle)).then(onIdle),
      );
    }
  }

  /** Lets work go on beside the search, which ends only after it. */
  private track(work: Promise<unknown>): Promise<void> {
    const tracked = work
      .catch((error: unknown) => (this.crash ??= error as Error))
      .then(() => void this.pending.delete(tracked));
    this.pending.add(tracked);
    return tracked;
  }

  /** Runs a procedure once, whether it was drawn or comes of shrinking, and learns from it. */
  private try(fingerprint: string, procedure: Procedure, onIdle?: () => void): Promise<string> {
    const outcome =
      this.outcomes.get(fingerprint) ??
      this.trials.run(procedure, onIdle).then((tried) => {
        this.learnFrom(procedure, tried);
        return nameOf(tried.run);
      });
    this.outcomes.set(fingerprint, outcome);
    return outcome;
  }

  private learnFrom(procedure: Procedure, { run, record }: TriedJob): void {
    const { outcome, findings, unexplained } = run.verdict;
    if (outcome === 'error') return void this.errors.push(run);
    this.count(procedure, run);
    const { extents } = write(procedure);
    const upTo = (step: number): Procedure => beginningOf(procedure, extents, run.header, step);
    const failures = [...unexplained, ...findings.filter((it) => it.kind === 'symptom')];
    const failedAt = Math.min(...failures.map((it) => it.step));
    const features = featuresOf(record, run.verdict).filter(
      ({ step }) =>
        failures.length === 0 ||
        (JSON.stringify(upTo(step)) !== JSON.stringify(upTo(failedAt)) && step < failedAt),
    );
    this.generator.learnFrom(features, upTo);

    if (failures.length > 0 && this.isWorthConfirming(run))
      this.takeUp({ procedure, run, seconds: this.seconds }, upTo(failedAt));
    else this.trials.discard(run);
    const found = this.confirmations.size;
    this.say(`${this.procedures} procedures tried in ${this.seconds} s, ${found} found`);
  }

  private count(procedure: Procedure, { verdict }: CaseRun): void {
    this.procedures++;
    const made = [
      ...allChoicesOf(procedure),
      { dimension: 'outcome', value: outcomeKeyOf(verdict) },
    ];
    for (const dimension of unique(made.map((it) => it.dimension))) {
      const counts = (this.covered[dimension] ??= {});
      const values = made.filter((it) => it.dimension === dimension).map((it) => it.value);
      for (const value of unique(values)) counts[value] = (counts[value] ?? 0) + 1;
    }
  }

  private isWorthConfirming(run: CaseRun): boolean {
    const isSettled = (name: string): boolean => {
      const { find } = this.confirmations.get(name) ?? {};
      const isSpent = (this.chances.get(name) ?? 0) >= MOST_CHANCES;
      return this.inHand.has(name) || isSpent || (find !== undefined && isConfirmed(find));
    };
    // Two bugs at once are no news if each has been found alone.
    const name = nameOf(run);
    return !isSettled(name) && !name.split('+').every(isSettled);
  }

  private takeUp(sighting: Sighting, beginning: Procedure): void {
    const name = nameOf(sighting.run);
    this.chances.set(name, (this.chances.get(name) ?? 0) + 1);
    this.say(
      `after ${sighting.seconds} s, a procedure ${outcomeKeyOf(sighting.run.verdict)}`,
      true,
    );
    const work = this.settle(name, sighting, beginning).finally(() => this.inHand.delete(name));
    this.inHand.set(name, this.track(work));
  }

  private async settle(name: string, sighting: Sighting, beginning: Procedure): Promise<void> {
    const { runner, trials, options } = this;
    const procedure = await this.shrinking(() => this.shrink(sighting, beginning));
    this.generator.avoid(procedure, sighting.run.verdict.signatures);
    const latest = await confirm(
      { ...sighting, procedure },
      { runner, trials, timing: options.timing, hasTime: () => this.hasTime },
    );
    const earlier = this.confirmations.get(name);
    const best =
      earlier && reliabilityOf(earlier.find) >= reliabilityOf(latest.find) ? earlier : latest;
    best.find.harmsData = [latest, earlier].some((it) => it?.find.harmsData);
    for (const run of [sighting.run, ...latest.runs, ...(earlier?.runs ?? [])])
      if (!best.runs.includes(run)) trials.discard(run);
    for (const [file, text] of Object.entries(best.files)) runner.out.write(file, text);
    this.confirmations.set(name, best);
    this.say(`after ${this.seconds} s, wrote ${runner.out.at(best.find.matrix)}`, true);
  }

  private async shrink({ procedure, run }: Sighting, beginning: Procedure): Promise<Procedure> {
    let runsLeft = MOST_RUNS_TO_SHRINK[run.result.outcome === 'reproduced' ? 'known' : 'new'];
    const goesOn = (): boolean => runsLeft > 0 && this.hasTime;
    const stillFails = async (it: Procedure): Promise<boolean> => {
      const fingerprint = planOf(it, this.means)?.fingerprint;
      if (fingerprint === undefined) return false;
      if (!this.outcomes.has(fingerprint)) runsLeft--;
      return (await this.try(fingerprint, it)) === nameOf(run);
    };
    return shrink(!goesOn() || (await stillFails(beginning)) ? beginning : procedure, {
      fingerprintOf: (it) => planOf(it, this.means)?.fingerprint,
      stillFails,
      goesOn,
      atOnce: this.trials.atOnce,
    });
  }

  private say(text: string, done?: boolean): void {
    this.options.onProgress?.({ subject: 'explore', text, done });
  }
}
