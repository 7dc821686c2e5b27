// The search knows no recipe: only what is common, and that damage is worth a closer look.
import { DEFAULT_UPGRADE } from '../../matrix/settings.ts';
import type { CaseRun } from '../../model/results.ts';
import type { UpgradeSettings } from '../../model/settings.ts';
import type { Version } from '../../model/version.ts';
import { Random } from '../../util/random.ts';
import type { MaintenanceStep, Procedure, Stage } from './procedure.ts';

/** A list to draw from, with each value as often as its weight says. */
function weighted<const T>(...weights: [T, number][]): T[] {
  return weights.flatMap(([value, weight]) => Array<T>(weight).fill(value));
}

const SIZES = weighted<number>([1, 1], [2, 1], [3, 4], [5, 1]);
const BOOTSTRAPS = weighted(['static', 2], ['learners', 2], ['voters', 1]);
const STRATEGIES = weighted(['in-place', 3], ['replace', 4], ['all-at-once', 1]);
const ORDERS = weighted(['oldest-first', 2], ['newest-first', 1], ['random', 1]);
const LEADERS = weighted(['last', 2], ['first', 2], ['unsteered', 1]);
const MAINTENANCE = weighted<MaintenanceStep[]>(
  [[], 5],
  [['snapshot'], 2],
  [['restart-each'], 1],
  [['snapshot', 'restart-each'], 1],
  [['restart-each', 'snapshot'], 1],
);

/** A procedure that left damage on its way. */
interface Lead {
  procedure: Procedure;
  /** The last stage that had the damage on arrival. */
  stage: number;
  /** How much there was. */
  weight: number;
  followUps: number;
}

export class Generator {
  private readonly fresh: Random;
  private readonly following: Random;
  private readonly leads: Lead[] = [];

  constructor(
    private readonly versions: Version[],
    seed: number,
  ) {
    // Apart, so that a seed gives the same fresh procedures whatever is found.
    this.fresh = new Random(`${seed}/fresh`);
    this.following = new Random(`${seed}/following`);
  }

  next(): { procedure: Procedure; isFollowUp: boolean } {
    const promise = (it: Lead): number => it.weight / (1 + it.followUps / 4);
    const [lead] = this.leads.toSorted((a, b) => promise(b) - promise(a));
    const isFollowUp = lead !== undefined && this.following.below(2) === 0;
    return { procedure: isFollowUp ? this.followUp(lead) : this.invent(), isFollowUp };
  }

  /** Takes note of latent damage that a hop of a finished run brought, and a later hop could expose. */
  learnFrom(procedure: Procedure, { header, verdict }: CaseRun): void {
    let phase = 0;
    for (const [stage, { maintenance }] of procedure.stages.slice(0, -1).entries()) {
      const arrival = header.plan[phase]?.steps.at(-1)?.number;
      const damage = verdict.timeline.filter((it) => it.kind === 'latent' && it.step === arrival);
      const weight = damage.reduce((sum, it) => sum + it.facts.length, 0) * (stage + 1) ** 2;
      const start = JSON.stringify(beginningOf(procedure, stage));
      const isNew = this.leads.every((it) => JSON.stringify(it.procedure) !== start);
      if (weight > 0 && isNew)
        this.leads.push({ procedure: beginningOf(procedure, stage), stage, weight, followUps: 0 });
      phase += 1 + maintenance.length;
    }
  }

  private invent(): Procedure {
    const random = this.fresh;
    const size = random.pick(SIZES);
    // Most clusters are rolled by the same tool every time.
    const habit = random.below(2) === 0 ? drawUpgrade(random, size) : undefined;
    return {
      size,
      bootstrap: size === 1 ? 'static' : random.pick(BOOTSTRAPS),
      busy: random.below(5) < 2,
      stages: this.versions.map((version) =>
        drawStage(random, version, habit ?? drawUpgrade(random, size)),
      ),
    };
  }

  /** The same way to the damage, nothing that might repair it, and another way on. */
  private followUp(lead: Lead): Procedure {
    lead.followUps++;
    const { procedure, stage } = lead;
    const random = this.following;
    const onward = this.versions
      .slice(stage + 1)
      .map((version) => drawStage(random, version, drawUpgrade(random, procedure.size)));
    return { ...procedure, stages: [...procedure.stages, ...onward] };
  }
}

function beginningOf(procedure: Procedure, last: number): Procedure {
  const stages = procedure.stages
    .slice(0, last + 1)
    .map((it, index) => (index === last ? { ...it, maintenance: [] } : it));
  return { ...procedure, stages };
}

function drawStage(random: Random, version: Version, upgrade: UpgradeSettings): Stage {
  return { version, upgrade, maintenance: random.pick(MAINTENANCE) };
}

function drawUpgrade(random: Random, size: number): UpgradeSettings {
  const strategy = random.pick(STRATEGIES);
  return {
    ...DEFAULT_UPGRADE,
    strategy,
    ...(size > 1 && { order: random.pick(ORDERS), leader: random.pick(LEADERS) }),
    ...(strategy === 'replace' && {
      joinAs: random.below(5) === 0 ? 'voter' : 'learner',
      surge: size < 3 || random.below(5) > 0,
    }),
  };
}
