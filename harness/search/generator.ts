// Chooses the next procedure to try. It knows no recipe for any bug. It prefers common settings,
// and follows up on runs that left latent damage.
import type { Version } from '../model/version.ts';
import { Random } from '../util/random.ts';
import type { Damage } from './damage.ts';
import { COMPARED, dimensionsOf } from './dimensions.ts';
import { Drawing } from './draw.ts';
import type { CanRun } from './planning.ts';
import { type Choice, includes, type Procedure, settingsOf } from './procedure.ts';

/** Procedures start short, since most failures need little, and grow as the search goes on. */
const ALLOWANCE = { first: 3, eachProcedure: 0.05, most: 15 };

/** How often to draw again if a procedure repeats a find. On some paths, every procedure does. */
const MOST_REDRAWS = 3;

/** A lead that has been followed this often, and has led to no failure, is dropped. */
const MOST_FOLLOW_UPS = 12;

/**
 * The weight of all other draws, against that of following up on latent damage. Slight damage gets
 * a few follow-ups, and extensive damage gets up to two draws in three.
 */
const WEIGHT_OF_THE_REST = { least: 15, share: 1 / 2 };

/** One in so many new procedures is a common cluster that only makes the hops, until none is left. */
const PLAIN_EVERY = 3;

/** After damage, this many continuations are drawn, and the least like the earlier ones is run. */
const CONTINUATIONS_COMPARED = 3;

/** The shortest known procedure that leaves some damage. */
interface Lead {
  damage: Damage;
  beginning: Procedure;
  followUps: number;
  /** The pairs of settings with which its next hop has been made. */
  pairs: Set<string>;
}

export class Generator {
  private readonly fresh: Random;
  private readonly following: Random;
  /** By the key of the damage. */
  private readonly leads = new Map<string, Lead>();
  private readonly finds: Procedure[] = [];
  private readonly foundBugs: string[] = [];
  private readonly plain = commonestClusters();
  private drawn = 0;
  private invented = 0;

  constructor(
    private readonly path: Version[],
    seed: number,
    private readonly canRun?: CanRun,
  ) {
    this.fresh = new Random(`${seed}/fresh`);
    this.following = new Random(`${seed}/following`);
  }

  next(redraws = MOST_REDRAWS): { procedure: Procedure; isFollowUp: boolean } {
    const lead = this.chooseLead();
    const procedure = lead ? this.followUp(lead) : this.invent();
    if (redraws > 0 && this.finds.some((it) => includes(procedure, it)))
      return this.next(redraws - 1);
    this.drawn++;
    return { procedure, isFollowUp: lead !== undefined };
  }

  /** Keeps later procedures away from these bugs, and from the shrunk procedure that shows them. */
  avoid(find: Procedure, bugs: string[]): void {
    this.finds.push(find);
    this.foundBugs.push(...bugs);
  }

  /** Takes note of the damage that a run left. `upTo` gives its procedure as far as a step. */
  learnFrom(left: Damage[], upTo: (step: number) => Procedure): void {
    const firstSights = new Map(left.toReversed().map((it) => [it.key, it]));
    for (const [key, damage] of firstSights) {
      const beginning = upTo(damage.step);
      const lead = this.leads.get(key) ?? { damage, beginning, followUps: 0, pairs: new Set() };
      if (beginning.choices.length < lead.beginning.choices.length) lead.beginning = beginning;
      this.leads.set(key, lead);
    }
  }

  /** Now and then, chooses damage that a later hop could expose. */
  private chooseLead(): Lead | undefined {
    const { following: random, path, foundBugs } = this;
    const leads = [...this.leads.values()].filter(
      ({ damage, beginning, followUps }) =>
        followUps < MOST_FOLLOW_UPS &&
        !foundBugs.includes(damage.bug) &&
        beginning.last < path.length - 1,
    );
    // Damage is nearer to showing if there is more of it, and if it has come through more hops.
    const nearness = ({ damage, beginning, followUps }: Lead): number =>
      (damage.extent ** 3 * 2 ** beginning.last) / (1 + followUps / 2) ** 2;
    const { least, share } = WEIGHT_OF_THE_REST;
    const all = leads.reduce((sum, it) => sum + nearness(it), 0);
    return random.weigh<Lead | undefined>([
      [undefined, Math.max(least, all * share)],
      ...leads.map((it) => [it, nearness(it)] as const),
    ]);
  }

  private invent(): Procedure {
    const { path, fresh: random } = this;
    const choices = this.invented++ % PLAIN_EVERY === 0 ? this.plain.shift() : undefined;
    // A hop that always fails must not hide the versions behind it.
    const first = random.below(8) === 0 ? random.below(path.length) : 0;
    const seed = 1 + random.below(1000);
    if (choices) return this.drawing({ path, first: 0, last: 0, seed, choices }, random).hops(0);
    return this.drawing({ path, first, last: 0, seed, choices: [] }, random).whole();
  }

  /** Repeats a lead's beginning, and goes on in a new way. It only hops, so as not to repair the damage. */
  private followUp(lead: Lead): Procedure {
    lead.followUps++;
    const { beginning, pairs } = lead;
    const ways = Array.from({ length: CONTINUATIONS_COMPARED }, () =>
      this.drawing(beginning, this.following).hops(beginning.last),
    );
    const news = (way: Procedure): string[] =>
      pairsOf(settingsOf(way, 'hop', beginning.last + 1)).filter((it) => !pairs.has(it));
    const newest = ways.reduce((a, b) => (news(b).length > news(a).length ? b : a));
    for (const pair of news(newest)) pairs.add(pair);
    return newest;
  }

  private drawing(beginning: Procedure, random: Random): Drawing {
    const { first, eachProcedure, most } = ALLOWANCE;
    const allowance = Math.min(most, first + this.drawn * eachProcedure);
    const start = { ...beginning, last: this.path.length - 1 };
    return new Drawing(start, random, { canRun: this.canRun, allowance });
  }
}

/**
 * The settings of the commonest cluster and of each that differs in one, the commonest first.
 * Compared requests go before them all: they are seldom drawn, and nothing else sees a wrong reply.
 */
function commonestClusters(): Choice[][] {
  const dimensions = dimensionsOf('cluster').map(([dimension, { values }], index) => {
    const all = values.reduce((sum, [, weight]) => sum + weight, 0);
    return values
      .map(([value, weight], position) => ({
        // The first value is what a procedure has if it makes no choice.
        choices: position === 0 ? [] : [{ dimension, value, stage: 0, id: index + 1 }],
        share: weight / all,
        index,
      }))
      .sort((a, b) => b.share - a.share);
  });
  const commonest = dimensions.map(([first]) => first?.choices ?? []);
  const changes = dimensions.flatMap((it) => it.slice(1)).sort((a, b) => b.share - a.share);
  const compares = (choices: Choice[]): number =>
    Number(choices.some((it) => it.dimension === COMPARED));
  return [commonest, ...changes.map((it) => commonest.with(it.index, it.choices))]
    .map((it) => it.flat())
    .sort((a, b) => compares(b) - compares(a));
}

function pairsOf(settings: Choice[]): string[] {
  return settings.flatMap((a, index) =>
    settings.slice(index + 1).map((b) => `${a.value} ${b.value}`),
  );
}
