import { describeRate, type Exploration } from '../../model/exploration.ts';
import type { Fault } from '../../model/failure.ts';
import { compareFaults } from '../../model/fault.ts';
import { outcomeKeyOf } from '../../model/outcome-key.ts';
import type { CaseRun } from '../../model/results.ts';
import type { Version } from '../../model/version.ts';
import type { RunnerOptions } from '../../runner/options.ts';
import type { Turn } from '../../runner/queue.ts';
import type { Runner, TriedJob } from '../../runner/runner.ts';
import { damageIn } from '../../search/damage.ts';
import { Generator } from '../../search/generator.ts';
import { type CanRun, planOf } from '../../search/planning.ts';
import { allChoicesOf, beginningOf, type Procedure } from '../../search/procedure.ts';
import { shrink } from '../../search/shrink.ts';
import {
  faultsOfTarget,
  type Observed,
  observedIn,
  showsTarget,
  targetOf,
} from '../../search/target.ts';
import { write } from '../../search/write.ts';
import { unique } from '../../util/lists.ts';
import { confirm, type Sighting } from './confirm.ts';
import { Finds } from './finds.ts';
import type { Trials } from './trials.ts';

export interface SearchOptions extends Pick<RunnerOptions, 'seed' | 'timing' | 'signal'> {
  /** No procedure is begun after this long. A failure seen by then is still confirmed. */
  budgetSeconds?: number;
  /** Stop at the first confirmed failure. */
  first?: boolean;
}

const DEFAULT_BUDGET_SECONDS = 600;
/** A known bug has its matrix already, so it is shrunk only until it can be told from the rest. */
const MOST_RUNS_TO_SHRINK = { known: 9, new: 60 };
/** After so many draws in a row that are not new, every procedure has been tried. */
const MOST_DRAWS = 100;
/** The search gives up once this many runs, and at least half of all runs, have ended in an error. */
const MOST_ERRORS = 10;

/** A known bug that takes longer than this to show waits until the search has nothing else to run. */
const SLOW_SECONDS = 20;

/** New failures are looked into first, and then known bugs, the quickest first. */
function rankOf({ result }: CaseRun): number {
  return result.outcome === 'reproduced' ? result.seconds : 0;
}

export class Search {
  readonly finds: Finds;
  /** Runs that said nothing about etcd. */
  readonly errors: CaseRun[] = [];
  readonly covered: Exploration['covered'] = {};
  readonly generator: Generator;
  procedures = 0;
  followUps = 0;
  /** What each procedure that was begun came to, by its fingerprint. */
  private readonly outcomes = new Map<string, Promise<Observed>>();
  /** The faults of all the runs that have failed so far. */
  private readonly seen: Fault[] = [];
  private readonly pursuits = new Set<Promise<void>>();
  private readonly pending = new Set<Promise<void>>();
  private readonly began = performance.now();
  private crash?: Error;

  constructor(
    private readonly runner: Runner,
    private readonly trials: Trials,
    path: Version[],
    private readonly canRun: CanRun,
    private readonly options: SearchOptions,
  ) {
    this.finds = new Finds((run) => trials.discard(run), trials.builds);
    this.generator = new Generator(path, options.seed ?? 1, canRun);
  }

  get seconds(): number {
    return Math.round((performance.now() - this.began) / 1000);
  }

  private get hasTime(): boolean {
    const { budgetSeconds = DEFAULT_BUDGET_SECONDS, first } = this.options;
    const isDone = first && this.finds.isAnyConfirmed;
    const isFutile = this.errors.length >= Math.max(MOST_ERRORS, this.procedures);
    const isStopped = this.runner.signal.aborted || this.crash;
    return (
      performance.now() - this.began < budgetSeconds * 1000 && !isDone && !isFutile && !isStopped
    );
  }

  async run(): Promise<void> {
    await Promise.all(Array.from({ length: this.runner.jobs }, () => this.work()));
    while (this.pending.size > 0) await Promise.all(this.pending);
    this.finds.close();
    this.writeFinds();
    if (this.crash && !this.options.signal?.aborted) throw this.crash;
  }

  private async work(): Promise<void> {
    for (let draws = 0; draws < MOST_DRAWS; draws++) {
      // With `first`, a failure that is being pursued gets the whole machine.
      while (this.options.first && this.pursuits.size > 0) await Promise.all(this.pursuits);
      if (!this.hasTime) return;
      const { procedure, isFollowUp } = this.generator.next();
      const fingerprint = planOf(procedure, this.canRun)?.fingerprint;
      if (fingerprint === undefined || this.outcomes.has(fingerprint)) continue;
      draws = 0;
      if (isFollowUp) this.followUps++;
      await new Promise<void>(
        (onIdle) =>
          void this.track(this.try(fingerprint, procedure, { rank: SLOW_SECONDS, onIdle })).then(
            onIdle,
          ),
      );
    }
  }

  /** Lets work go on in the background. The search waits for it before it ends. */
  private track(work: Promise<unknown>): Promise<void> {
    const tracked = work
      .catch((error: unknown) => (this.crash ??= error as Error))
      .then(() => void this.pending.delete(tracked));
    this.pending.add(tracked);
    return tracked;
  }

  /** Runs a procedure once, whether it was drawn or comes of shrinking, and learns from it. */
  private try(fingerprint: string, procedure: Procedure, turn: Turn): Promise<Observed> {
    const outcome =
      this.outcomes.get(fingerprint) ??
      this.trials.run(procedure, turn).then((tried) => {
        this.learnFrom(procedure, tried);
        return observedIn(tried.run.verdict);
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
    // Damage that came with the failure, or after it, would only lead to the same failure.
    const fatal = failures.length > 0 && JSON.stringify(upTo(failedAt));
    const damage = damageIn(record, run.verdict).filter(
      ({ step }) => !fatal || (step < failedAt && JSON.stringify(upTo(step)) !== fatal),
    );
    // Compared requests are slow, and every follow-up would have them too.
    if (!run.header.cluster.compare) this.generator.learnFrom(damage, upTo);

    if (failures.length > 0) {
      const target = targetOf(run.verdict, this.seen);
      this.seen.push(...compareFaults(this.seen, faultsOfTarget(run.verdict, target)).worse);
      const beginning = upTo(target.step);
      this.offer({ procedure, beginning, run, target, seconds: this.seconds });
    } else this.trials.discard(run);
    this.say(`${this.procedures} procedures tried in ${this.seconds} s`);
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

  private offer(sighting: Sighting): void {
    // The comparison has shrunk such a difference already, and to run it again would take minutes.
    const { isKnownDifference } = sighting.target;
    if (!(isKnownDifference ? this.finds.list(sighting) : this.finds.offer(sighting))) return;
    this.say(
      `after ${sighting.seconds} s, a procedure ${outcomeKeyOf(sighting.run.verdict)}`,
      true,
    );
    if (isKnownDifference) return;
    const work = this.track(this.pursue(sighting)).then(() => void this.pursuits.delete(work));
    this.pursuits.add(work);
  }

  private async pursue(sighting: Sighting): Promise<void> {
    const { runner, trials, options } = this;
    const { procedure, isCutShort } = await this.shrink(sighting);
    this.generator.avoid(procedure, sighting.run.verdict.signatures);
    const confirmation = await confirm(await this.asShownBy(procedure, sighting), procedure, {
      runner,
      trials,
      timing: options.timing,
      rank: rankOf(sighting.run),
      hasTime: () => this.hasTime,
      isCutShort,
    });
    this.errors.push(...confirmation.errors);
    const spare = this.finds.settle(sighting, confirmation);
    this.writeFinds();
    const { find } = confirmation;
    this.say(
      `after ${this.seconds} s, ${runner.out.locate(find.matrix)} failed in ${describeRate(find)}`,
      true,
    );
    if (spare && this.hasTime) this.offer(spare);
    else if (spare) trials.discard(spare.run);
  }

  /** A shrunk procedure may meet fewer known bugs than the whole one, and its matrix must name just those. */
  private async asShownBy(procedure: Procedure, sighting: Sighting): Promise<Sighting> {
    const observed = await this.outcomes.get(planOf(procedure, this.canRun)?.fingerprint ?? '');
    if (sighting.target.fault || !observed) return sighting;
    return {
      ...sighting,
      target: { ...sighting.target, expect: { reproduces: observed.reproduced } },
    };
  }

  private writeFinds(): void {
    for (const { files } of this.finds.all)
      for (const [file, text] of Object.entries(files)) this.runner.out.write(file, text);
  }

  private async shrink({
    procedure,
    beginning,
    run,
    target,
  }: Sighting): Promise<{ procedure: Procedure; isCutShort: boolean }> {
    let runsLeft = MOST_RUNS_TO_SHRINK[run.result.outcome === 'reproduced' ? 'known' : 'new'];
    const goesOn = (): boolean => runsLeft > 0 && this.hasTime;
    const stillFails = async (it: Procedure): Promise<boolean> => {
      const fingerprint = planOf(it, this.canRun)?.fingerprint;
      if (fingerprint === undefined) return false;
      if (!this.outcomes.has(fingerprint)) runsLeft--;
      return showsTarget(await this.try(fingerprint, it, { rank: rankOf(run) }), target);
    };
    const smallest = await shrink((await stillFails(beginning)) ? beginning : procedure, {
      fingerprintOf: (it) => planOf(it, this.canRun)?.fingerprint,
      stillFails,
      goesOn,
      atOnce: this.runner.jobs,
    });
    return { procedure: smallest, isCutShort: !goesOn() };
  }

  private say(text: string, done?: boolean): void {
    this.runner.say({ subject: 'explore', text, done });
  }
}
