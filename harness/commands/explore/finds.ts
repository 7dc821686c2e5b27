import { isConfirmed, reliabilityOf } from '../../model/exploration.ts';
import type { CaseRun } from '../../model/results.ts';
import { type Confirmation, nameOf, type Sighting, unconfirmed } from './confirm.ts';

/** A failure that does not come every time is given this many chances, with other procedures. */
const MOST_CHANCES = 3;

interface Failure {
  chances: number;
  inHand?: Sighting;
  /** The simplest other procedure that was seen to fail so, for the next chance. */
  spare?: Sighting;
  best?: Confirmation;
}

/** The distinct failures that a search has seen, and how far each has got. */
export class Finds {
  private readonly byName = new Map<string, Failure>();

  /** `discard` hears of each run that is of no more use. */
  constructor(private readonly discard: (run: CaseRun) => void) {}

  /** What was still in hand at an interruption is listed too, as it was seen. */
  get all(): Confirmation[] {
    return [...this.byName.values()].flatMap(
      ({ best, inHand }) => best ?? (inHand ? unconfirmed(inHand) : []),
    );
  }

  get isAnyConfirmed(): boolean {
    return [...this.byName.values()].some(({ best }) => best && isConfirmed(best.find));
  }

  /** Whether this sighting is to be shrunk and confirmed now. */
  offer(sighting: Sighting): boolean {
    const name = nameOf(sighting.run);
    const failure = this.byName.get(name) ?? { chances: 0 };
    // Two bugs at once are no news if each has been seen alone.
    const isSum = name.includes('+') && name.split('+').every((it) => this.byName.has(it));
    if (isSum || isSettled(failure)) {
      this.discard(sighting.run);
      return false;
    }
    this.byName.set(name, failure);
    if (!failure.inHand) {
      Object.assign(failure, { inHand: sighting, chances: failure.chances + 1 });
      return true;
    }
    const [simpler, other] = [sighting, failure.spare]
      .filter((it) => it !== undefined)
      .sort((a, b) => a.beginning.choices.length - b.beginning.choices.length);
    failure.spare = simpler;
    if (other) this.discard(other.run);
    return false;
  }

  /** Keeps the better of this confirmation and any earlier one. Returns the sighting to offer next. */
  settle(sighting: Sighting, latest: Confirmation): Sighting | undefined {
    const failure = this.byName.get(nameOf(sighting.run)) ?? { chances: 0 };
    const { best: earlier, spare } = failure;
    const isBetter = !earlier || reliabilityOf(latest.find) > reliabilityOf(earlier.find);
    const best = isBetter ? latest : earlier;
    best.find.harmsData = [latest, earlier].some((it) => it?.find.harmsData);
    for (const run of [sighting.run, ...latest.runs, ...(earlier?.runs ?? [])])
      if (!best.runs.includes(run)) this.discard(run);
    Object.assign(failure, { best, inHand: undefined, spare: undefined });
    return spare;
  }

  /** Lets go of the sightings that never got their chance. */
  close(): void {
    for (const { spare } of this.byName.values()) if (spare) this.discard(spare.run);
  }
}

function isSettled({ chances, inHand, best }: Failure): boolean {
  return (best !== undefined && isConfirmed(best.find)) || (chances >= MOST_CHANCES && !inHand);
}
