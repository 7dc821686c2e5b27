import { compareVersions, minorOf, minorsBetween, type Version } from '../../model/version.ts';
import { unique } from '../../model/words.ts';

/** The last patch known of each series. It matters only where a range runs on into the next one. */
const LAST_PATCH: Record<string, number> = {
  '3.0': 17,
  '3.1': 20,
  '3.2': 32,
  '3.3': 27,
  '3.4': 45,
  '3.5': 37,
  '3.6': 18,
  '3.7': 5,
};

/** Both ends, and every final release between them, oldest first. */
export function releasesBetween(first: Version, last: Version): Version[] {
  const between = Array.from({ length: minorsBetween(first, last) + 1 }, (_, index) => {
    const minor = `3.${minorsBetween('3.0', first) + index}`;
    const lastPatch =
      minor === minorOf(last) ? parseInt(last.split('.')[2] ?? '') : (LAST_PATCH[minor] ?? 0);
    return Array.from({ length: lastPatch + 1 }, (_, patch) => `${minor}.${patch}`);
  });
  const isInside = (it: Version): boolean =>
    compareVersions(first, it) < 0 && compareVersions(it, last) < 0;
  return unique([first, ...between.flat().filter(isInside), last]);
}
