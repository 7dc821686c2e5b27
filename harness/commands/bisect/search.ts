import type { Version } from '../../model/version.ts';

/** What a release did, in words that are equal when outcomes are; nothing if it cannot be told. */
export type Probe = (version: Version) => Promise<string | undefined>;

export interface Side {
  version: Version;
  outcome: string;
}

export function isChange([before, after]: [Side, Side]): boolean {
  return before.outcome !== after.outcome;
}

/**
 * Narrows down to two releases with different outcomes, and only untellable ones between them. If
 * the outermost that can be told are alike, those are returned.
 */
export async function narrow(
  releases: Version[],
  probe: Probe,
  isAtHand: (version: Version) => boolean,
): Promise<[Side, Side] | undefined> {
  let open = [...releases];
  const takeEnd = async (take: () => Version | undefined): Promise<Side | undefined> => {
    for (let version = take(); version !== undefined; version = take()) {
      const outcome = await probe(version);
      if (outcome !== undefined) return { version, outcome };
    }
    return undefined;
  };
  let before = await takeEnd(() => open.shift());
  let after = await takeEnd(() => open.pop());
  if (!before || !after) return undefined;

  while (before.outcome !== after.outcome && open.length > 0) {
    // Getting a release takes ten times as long as trying it, so those at hand go first.
    const choices = open.some(isAtHand) ? open.filter(isAtHand) : open;
    const version = choices[Math.floor(choices.length / 2)] ?? '';
    const index = open.indexOf(version);
    const outcome = await probe(version);
    if (outcome === undefined) open = open.toSpliced(index, 1);
    else if (outcome === before.outcome)
      [before, open] = [{ version, outcome }, open.slice(index + 1)];
    else [after, open] = [{ version, outcome }, open.slice(0, index)];
  }
  return [before, after];
}
