import type { Version } from '../../model/version.ts';

export interface Side {
  version: Version;
  /** What the release did, in words that are equal when outcomes are. */
  outcomeKey: string;
}

export function isChange([before, after]: [Side, Side]): boolean {
  return before.outcomeKey !== after.outcomeKey;
}

/**
 * Narrows down to two releases with different outcomes, and only untellable ones between them. If
 * the outermost that can be told are alike, those are returned. The probe gives nothing for a
 * release that cannot be told.
 */
export async function narrow<Probed extends Side>(
  releases: Version[],
  probe: (version: Version) => Promise<Probed | undefined>,
  isAtHand: (version: Version) => boolean,
): Promise<[Probed, Probed] | undefined> {
  let open = [...releases];
  const takeEnd = async (take: () => Version | undefined): Promise<Probed | undefined> => {
    for (let version = take(); version !== undefined; version = take()) {
      const side = await probe(version);
      if (side) return side;
    }
    return undefined;
  };
  let before = await takeEnd(() => open.shift());
  let after = await takeEnd(() => open.pop());
  if (!before || !after) return undefined;

  while (before.outcomeKey !== after.outcomeKey && open.length > 0) {
    // Getting a release takes ten times as long as trying it, so those at hand go first.
    const choices = open.some(isAtHand) ? open.filter(isAtHand) : open;
    const version = choices[Math.floor(choices.length / 2)] ?? '';
    const index = open.indexOf(version);
    const side = await probe(version);
    if (!side) open = open.toSpliced(index, 1);
    else if (side.outcomeKey === before.outcomeKey) [before, open] = [side, open.slice(index + 1)];
    else [after, open] = [side, open.slice(0, index)];
  }
  return [before, after];
}
