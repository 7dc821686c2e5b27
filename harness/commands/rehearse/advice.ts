// Which releases to go through. No verdict rests on this: a path from here is run before it is offered.
import { SIGNATURES } from '../../checks/signatures/index.ts';
import {
  atLeast,
  compareVersions,
  hopsOf,
  minorOf,
  minorsBetween,
  type Version,
} from '../../model/version.ts';
import { LATEST, MINORS } from '../../model/version-table.ts';

/** The releases that fix these bugs. */
function fixesOf(bugs: string[]): Version[] {
  return SIGNATURES.flatMap(({ bug }) =>
    bugs.includes(bug.id) ? (bug.fixed?.split(', ') ?? []) : [],
  );
}

export function upstreamAdvice(versions: Version[]): string[] {
  return hopsOf(versions).flatMap(({ from, to }) => {
    const least = MINORS[minorOf(to)]?.upgradeFrom;
    return least && minorsBetween(from, to) === 1 && !atLeast(from, least)
      ? `etcd's upgrade guide asks for ${least} or later before ${minorOf(to)}, and this path comes from ${from}.`
      : [];
  });
}

/** Other ways up from the same release, the smallest change first. */
export function detours(versions: Version[], bugs: string[]): Version[][] {
  if (hopsOf(versions).some(({ from, to }) => compareVersions(from, to) > 0)) return [];
  const goal = minorOf(versions.at(-1) ?? '');
  const skipped = LATEST.filter((latest) =>
    versions.every((it) => minorOf(it) !== minorOf(latest)),
  );
  const waypoints = [
    [...fixesOf(bugs), ...skipped],
    LATEST.filter((it) => minorOf(it) !== goal),
    LATEST,
  ];
  const paths = [versions, ...waypoints.map((it) => it.reduce(byWayOf, versions))];
  return [...new Map(paths.map((it) => [it.join(), it])).values()].slice(1);
}

/** The path with this release in place of the earlier ones of its minor version, if it lies on the way. */
function byWayOf(versions: Version[], waypoint: Version): Version[] {
  const [firstVersion = waypoint, ...hops] = versions;
  const isSameMinor = (it: Version): boolean => minorOf(it) === minorOf(waypoint);
  const isOnTheWay =
    !atLeast(firstVersion, waypoint) && minorsBetween(waypoint, hops.at(-1) ?? firstVersion) >= 0;
  if (!isOnTheWay || hops.some((it) => isSameMinor(it) && atLeast(it, waypoint))) return versions;
  return [
    firstVersion,
    ...[...hops.filter((it) => !isSameMinor(it)), waypoint].sort(compareVersions),
  ];
}
