import compare from 'semver/functions/compare.js';

/** An exact release with no leading `v`: `3.5.21` or `3.6.0-rc.2`. */
export type Version = string;

/** A release series, such as `3.5`. */
export type Minor = string;

/** The latest release of each series that is known here. Later ones work all the same. */
export const LATEST: Version[] = [
  '3.1.20',
  '3.2.32',
  '3.3.27',
  '3.4.45',
  '3.5.37',
  '3.6.18',
  '3.7.5',
];

export const VERSION_PATTERN =
  /^v?(3\.(?:0|[1-9]\d?)\.(?:0|[1-9]\d{0,2})(?:-(?:alpha|beta|rc)\.\d{1,2})?)$/;

export function parseVersion(text: string): Version | undefined {
  return VERSION_PATTERN.exec(text.trim())?.[1];
}

export function whyNotAVersion(text: string): string {
  return /^v?3\.\d+$/.test(text)
    ? `${text} is a series, not a release: give the patch too, such as ${text}.0`
    : `"${text}" is not an etcd 3 release, such as 3.5.21`;
}

export function compareVersions(a: Version, b: Version): number {
  return compare(a, b);
}

/** A release candidate counts as its release, since it has the same features. */
export function atLeast(version: Version, floor: Version): boolean {
  return compare(version.replace(/-.*/, ''), floor) >= 0;
}

/** This and the next take a release or a series. */
export function minorOf(version: string): Minor {
  return version.split('.').slice(0, 2).join('.');
}

/** How many series lie from one version up to another: negative on the way down. */
export function minorsBetween(from: string, to: string): number {
  return Number(to.split('.')[1]) - Number(from.split('.')[1]);
}

export function hopsOf(versions: readonly Version[]): { from: Version; to: Version }[] {
  return versions.slice(1).map((to, index) => ({ from: versions[index] ?? to, to }));
}

export function lowest(versions: readonly Version[]): Version | undefined {
  return versions.toSorted(compareVersions)[0];
}

export function highest(versions: readonly Version[]): Version | undefined {
  return versions.toSorted(compareVersions).at(-1);
}
