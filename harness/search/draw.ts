import { unique } from '../util/lists.ts';
import type { Random } from '../util/random.ts';
import { DIMENSIONS, dimensionsOf } from './dimensions.ts';
import { type CanRun, type Planned, planOf } from './planning.ts';
import { type Choice, isOperation, type Procedure } from './procedure.ts';

const MEMBERS = [undefined, 'leader', 'follower', 'oldest', 'newest', 'newest'];
const POINTS = ['after-first', 'after-first', 'after-2', 'during-2', 'during-last', 'before-last'];

const RESTARTS = [
  { dimension: 'maintenance', value: 'restart each' },
  { dimension: 'fault', value: 'power cut' },
];

/** How often a draw is repeated when the planner refuses it. */
const MOST_DRAWS = 6;

export interface Limits {
  canRun?: CanRun;
  /** How much the operations may add to a procedure's cost. */
  allowance: number;
}

/** Writes the rest of a procedure at random, one legal choice after another. */
export class Drawing {
  private planned?: Planned;
  /** What is left of the allowance so far. Each stage adds its share. */
  private credit = 0;
  /** The few kinds of operation that this procedure draws from, so that they often meet. */
  private readonly themes: string[];

  constructor(
    private procedure: Procedure,
    private readonly random: Random,
    private readonly limits: Limits,
  ) {
    const weights = dimensionsOf('operation').map(
      ([name, it]) => [name, 'weight' in it ? it.weight : 0] as const,
    );
    const drawn = Array.from({ length: 3 + random.below(3) }, () => random.weigh(weights));
    this.themes = unique(drawn);
    this.planned = planOf(procedure, limits.canRun);
  }

  /** Draws the cluster's settings, and then everything that happens to it. */
  whole(): Procedure {
    const { random } = this;
    const { first, last } = this.procedure;
    this.addSettings('cluster', first);
    const stages = last - first + 1;
    // With no hop, the operations are all that happens.
    const some = (): number => (first === last ? 3 : 0) + random.below(2 + Math.floor(7 / stages));
    for (let stage = first; stage <= last; stage++) {
      this.credit += this.limits.allowance / stages;
      if (stage > first) this.addSettings('hop', stage);
      if (stage > first) this.addOperations(random.below(4), stage, random.pick(POINTS));
      this.addOperations(some(), stage);
    }
    // Stored damage shows when a member starts. No hop restarts the members on the last version.
    if (random.below(3) < (first === last ? 2 : 1)) {
      this.credit = 1;
      this.add({ ...random.pick(RESTARTS), stage: last });
    }
    return this.procedure;
  }

  /** Draws the hops from this stage on, with no operations between them. */
  hops(from: number): Procedure {
    for (let stage = from + 1; stage <= this.procedure.last; stage++)
      this.addSettings('hop', stage);
    return this.procedure;
  }

  private addSettings(scope: 'cluster' | 'hop', stage: number): void {
    for (const [dimension, { values }] of dimensionsOf(scope)) {
      const value = this.valueOf(dimension);
      if (value !== values[0]?.[0]) this.add({ dimension, value, stage });
    }
  }

  private addOperations(count: number, stage: number, at?: string): void {
    const { random } = this;
    for (let added = 0, draws = 0; added < count && draws < count * MOST_DRAWS; draws++) {
      const dimension = random.pick(this.themes);
      const value = this.valueOf(dimension);
      const choice = { dimension, value, stage, at, member: random.pick(MEMBERS) };
      if (this.procedure.choices.at(-1)?.value === value) continue;
      if (this.add({ ...choice, meanwhile: random.below(4) > 0 })) added++;
    }
  }

  private valueOf(dimension: string): string {
    return this.random.weigh(DIMENSIONS[dimension]?.values ?? []);
  }

  /** Adds a choice, unless it is illegal, changes nothing, or is an operation that costs too much. */
  private add(drawn: Omit<Choice, 'id'>): boolean {
    const { choices } = this.procedure;
    const choice = { ...drawn, id: 1 + Math.max(0, ...choices.map((it) => it.id)) };
    const longer = { ...this.procedure, choices: [...choices, choice] };
    const planned = planOf(longer, this.limits.canRun);
    if (!planned || planned.fingerprint === this.planned?.fingerprint) return false;
    const cost = isOperation(choice) ? planned.cost - (this.planned?.cost ?? 0) : 0;
    if (cost > 0 && this.credit <= 0) return false;
    this.credit -= cost;
    [this.procedure, this.planned] = [longer, planned];
    return true;
  }
}
