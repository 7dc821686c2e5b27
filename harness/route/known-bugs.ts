// The known bugs that lie on a route.
import { affectsEarlierRelease, type KnownBug, showsOn } from '../checks/known-bug.ts';
import type { BundledSignature } from '../checks/signature.ts';
import { SIGNATURES } from '../checks/signatures/index.ts';
import type { BugOnRoute } from '../model/results.ts';
import { hopsOf, type Version } from '../model/version.ts';
import { isIn } from '../model/version-table.ts';
import { unique } from '../util/lists.ts';
import { and } from '../util/wording.ts';

export interface BugAlongRoute extends Pick<BugOnRoute, 'releases' | 'isNew'> {
  known: BundledSignature;
}

/** Whether the bug can show in this hop or after it, and could not before. */
export function comesWith(known: KnownBug, { from, to }: { from: Version; to: Version }): boolean {
  if (known.beside) return known.beside.some((it) => !isIn(from, it) && isIn(to, it));
  return !showsOn(known, from) && showsOn(known, to);
}

/** Whether a cluster can run into the bug by taking a route. The v2 data is a condition of its own. */
export function canMeet(
  { needs, takes }: KnownBug,
  { hasAuth, replacesMembers }: { hasAuth: boolean; replacesMembers: boolean },
): boolean {
  if (needs === 'v2' || (needs === 'auth' && !hasAuth) || takes === 'other-work') return false;
  return replacesMembers || takes !== 'membership-change';
}

export function knownBugOf({ id }: Pick<BugOnRoute, 'id'>): KnownBug | undefined {
  return SIGNATURES.find(({ bug }) => bug.id === id);
}

/** Behaviour that every release has by design is left out. */
export function bugsAlong(versions: Version[]): BugAlongRoute[] {
  const [first = ''] = versions;
  return SIGNATURES.filter((it) => it.releases !== '*').flatMap((known) => {
    const releases = unique(versions.filter((it) => isIn(it, known.releases)));
    const isHadToday = showsOn(known, first) && !known.beside;
    const isNew = !isHadToday && hopsOf(versions).some((it) => comesWith(known, it));
    // A release before the route may have done damage that shows only on the route.
    const isOnRoute = releases.length > 0 || (isNew && affectsEarlierRelease(known, first));
    return isOnRoute ? { known, releases, isNew } : [];
  });
}

export function describeBug({ id, title, releases }: BugOnRoute): string {
  return `${id} (${releases.length > 0 ? and(releases) : 'from earlier releases'}): ${title}.`;
}
