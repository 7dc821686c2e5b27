// What is known of a bundled bug, as data. The route, the advice and docs/bugs.md derive from it.
import minVersion from 'semver/ranges/min-version.js';
import type { Bug } from '../model/bug.ts';
import type { Version } from '../model/version.ts';
import { isIn } from '../model/version-table.ts';
import { uncapitalised } from '../util/wording.ts';

/** Where a cluster stands in the hop to a release on which a bug shows. */
const STAGES = {
  before: 'Before the hop',
  halfway: 'Half-way through the hop',
  stuck: 'After the hop',
};
export type Stage = keyof typeof STAGES;

export interface Repair {
  /** Absent if it works at any. */
  stage?: Stage;
  text: string;
  /** The bundled `MATRIX/CASE` that shows it working. */
  shownBy: string;
}

/** How a route gets rid of damage that lies in wait for a later release. */
export interface Guard {
  /** The releases on which it can be done. */
  on: string;
  /** What it takes besides running one of them. */
  by?: 'restarts' | 'raft-snapshots';
  /** Settings that must be off by then, since they renew the damage. */
  without?: string[];
  /** What it does about the bug, to follow "It". */
  effect: string;
  /** How a rehearsal makes a cluster with the damage: on one of these releases, by these steps. */
  damage?: { on: string; release: Version; bootstrap?: 'learners'; steps?: string[] };
}

export interface KnownBug {
  bug: Bug;
  /** Written as `3.4.0 - 3.4.13 || 3.5.x || <=3.3.20`, which also reads well. `*` is by design. */
  releases: string;
  /** The releases on which it shows, if those are not the ones that cause it. */
  showsOn?: string;
  /** What a cluster must have to meet it: authentication, or v2 data, which no backup holds. */
  needs?: 'auth' | 'v2';
  /** What sets it off, if an upgrade in place does not. `other-work` is what no route has. */
  takes?: 'membership-change' | 'other-work';
  /** If it shows only while versions are mixed: the later releases beside which it does. */
  beside?: string[];
  guard?: Guard;
  repairs?: Repair[];
}

type Written = Omit<Bug, 'affected' | 'fixed'> &
  Omit<KnownBug, 'bug'> & {
    /** What else it takes, to follow the releases in a sentence. */
    when?: string;
    fixedIn?: Version[];
  };

/** A link such as `pull/21667` is to etcd's repository. */
export function upstreamLink(link: string): string {
  return new URL(link, 'https://github.com/etcd-io/etcd/').href;
}

export function knownBug(written: Written): KnownBug {
  const { releases, showsOn, needs, takes, beside, guard, repairs, ...rest } = written;
  const { when, fixedIn, issues, ...about } = rest;
  const range = releases
    .replaceAll(' - ', ' to ')
    .replaceAll(' || ', ', ')
    .replace('<=', 'Up to ')
    .replaceAll('.x', '')
    .replaceAll(/~(\d+\.\d+\.\d+)/g, '$1 and later patches')
    .replace('*', 'Every release');
  const bug = {
    ...about,
    ...(repairs && { workarounds: repairs.map(describeRepair) }),
    issues: issues?.map(upstreamLink),
    affected: when ? `${range}, ${when}` : range,
    fixed: fixedIn?.join(', '),
  };
  return { bug, releases, showsOn, needs, takes, beside, guard, repairs };
}

function describeRepair({ stage, text }: Repair): string {
  return stage ? `${STAGES[stage]}: ${uncapitalised(text)}` : text;
}

type Repairable = Pick<KnownBug, 'bug'> & Partial<KnownBug>;

/** The bug with only the repairs for a cluster whose members run these releases. */
export function asMetBy(known: Repairable, members: Version[]): Bug {
  const arrived = members.filter((it) => showsOn(known, it)).length;
  if (arrived === 0) return withRepairsFor(known, ['before']);
  return withRepairsFor(known, [arrived < members.length ? 'halfway' : 'stuck']);
}

/** The same from one member's release, if that is known. */
export function asSeenOn(known: Repairable, member: Version | undefined): Bug {
  if (!member) return known.bug;
  return withRepairsFor(known, showsOn(known, member) ? ['halfway', 'stuck'] : ['before']);
}

export function showsOn({ showsOn, releases = '*' }: Repairable, version: Version): boolean {
  return isIn(version, showsOn ?? releases);
}

export function affectsEarlierRelease({ releases }: KnownBug, version: Version): boolean {
  return minVersion(releases)?.compare(version) === -1;
}

function withRepairsFor({ bug, repairs }: Repairable, stages: Stage[]): Bug {
  if (!repairs) return bug;
  const apt = repairs.filter(({ stage }) => !stage || stages.includes(stage));
  return { ...bug, workarounds: apt.map(describeRepair) };
}
