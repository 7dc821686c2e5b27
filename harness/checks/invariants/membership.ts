// Who is in the cluster, and on which versions. These hold once it has settled.
import type { MemberEntry } from '../../model/member.ts';
import { isOutdated } from '../../model/observation.ts';
import {
  type Listed,
  type ListedRole,
  membershipDifferences,
  type RosterEntry,
} from '../../model/topology.ts';
import { minorOf } from '../../model/version.ts';
import { has, storageVersionFor } from '../../model/version-table.ts';
import { and, count } from '../../util/wording.ts';
import { nameOf } from '../signature.ts';
import type { Invariant, ViewCheck, Violation } from './invariant.ts';

/** About the true members that a member list has in this wrong role. */
function listedAs(role: ListedRole['actual'], describe: (member: string) => string): ViewCheck {
  return ({ members }, { roster }) =>
    (members ? membershipDifferences(roster, members) : []).map(
      ({ id, member, actual }) =>
        member && actual === role && { text: describe(member), about: id },
    );
}

function haveOtherUrls(one: MemberEntry, list: MemberEntry[] = []): boolean {
  const other = list.find((it) => it.id === one.id);
  return other !== undefined && other.peerUrls.toSorted().join() !== one.peerUrls.toSorted().join();
}

function describeRecord({ id, member, expected, actual }: ListedRole, place: string): string {
  if (!member) return `has ${id}, which is no member, in ${place}`;
  if (actual === 'absent') return `lacks ${member} in ${place}`;
  return `has ${member}, a ${expected}, as a ${actual} in ${place}`;
}

/**
 * The code is what the records have a true member as: `voter`, `learner` or `absent`. For the
 * record of any other, it is `unknown`.
 */
function wrongRecords(
  roster: RosterEntry[],
  records: Listed[] | undefined,
  place: string,
): Violation[] {
  if (!records) return [];
  return membershipDifferences(roster, records).map((it) => ({
    text: describeRecord(it, place),
    code: it.member ? it.actual : 'unknown',
    about: it.id,
  }));
}

export const MEMBERSHIP = {
  answers: {
    harms: 'service',
    check: ({ unanswered }) => [unanswered && `did not answer (${unanswered.join('; ')})`],
  },

  'no-strangers': {
    harms: 'data',
    check: ({ members = [] }, { roster }) => {
      const ids = membershipDifferences(roster, members).flatMap((it) => (it.member ? [] : it.id));
      return [
        ids.length > 0 && {
          text: `lists ${count(ids.length, 'member')} that nobody started: ${and(ids)}`,
          about: ids.join(' '),
        },
      ];
    },
  },

  'nobody-missing': {
    harms: 'data',
    check: listedAs('absent', (it) => `does not list ${it}`),
  },

  'voters-are-voters': {
    harms: 'data',
    check: listedAs('learner', (it) => `lists ${it}, a voter, as a learner`),
  },

  'learners-are-learners': {
    harms: 'data',
    check: listedAs('voter', (it) => `lists ${it}, a learner, as a voter`),
  },

  'same-peer-urls': {
    harms: 'data',
    check: ({ member, members = [], peerPorts }, cluster) => {
      const [first] = cluster.views;
      const own = members.find(({ id }) => nameOf(cluster, id) === member);
      return [
        ...members
          .filter((it) => haveOtherUrls(it, first?.members))
          .map(({ id }) => ({
            text: `has other peer URLs for ${nameOf(cluster, id)} than ${first?.member ?? ''} has`,
            about: id,
          })),
        // Members may agree on a URL that is wrong, and a lone member always agrees with itself.
        own !== undefined &&
          isOutdated(own, peerPorts) && {
            text: 'does not list itself at the peer URL that it advertises',
            code: 'own-url',
            about: own.id,
          },
      ];
    },
  },

  'store-matches': {
    harms: 'data',
    check: ({ store, members }, cluster) => [
      ...wrongRecords(cluster.roster, store, 'its v3 store'),
      ...(store ?? [])
        .filter((it) => haveOtherUrls(it, members))
        .map(({ id }) => ({
          text: `has other peer URLs for ${nameOf(cluster, id)} in its v3 store than in its member list`,
          code: 'peer-urls',
          about: id,
        })),
    ],
  },

  'confstate-matches': {
    harms: 'data',
    check: ({ member, confState }, { roster, isAsRestored }) => {
      // A restore leaves the backup's ConfState in place, and 3.4 leaves that of a later release.
      const { version = '3.0.0' } = roster.find((it) => it.member === member) ?? {};
      if (isAsRestored || !has(version, 'confState')) return [];
      return wrongRecords(roster, confState, "its store's ConfState");
    },
  },

  // By minor version: a user's own build may stand in for a release, under a number of its own.
  versions: {
    harms: 'service',
    check: ({ member, server, cluster, storage }, { roster, due }) => {
      const started = roster.find((it) => it.member === member)?.version;
      return [
        server &&
          started &&
          minorOf(server) !== minorOf(started) && {
            text: `runs ${server}, not ${started}`,
            code: 'server',
          },
        due &&
          cluster &&
          minorOf(cluster) !== due && {
            text: `has cluster version ${cluster}, not ${due}`,
            code: 'cluster',
          },
        due &&
          storage &&
          minorOf(storage) !== storageVersionFor(due) && {
            text: `has storage version ${storage}, not ${storageVersionFor(due)}`,
            code: storage === 'unknown' ? 'storage-unknown' : 'storage',
            about: member,
          },
      ];
    },
  },
} satisfies Record<string, Invariant>;
