import type { Failure } from '../model/failure.ts';
import type { MemberView, Observation } from '../model/observation.ts';
import { type Comparison, hasQuorum, membershipDifferences } from '../model/topology.ts';
import { minorOf } from '../model/version.ts';
import { storageVersionFor } from '../model/version-table.ts';
import { unique } from '../util/lists.ts';
import { and, count } from '../util/wording.ts';
import { nameOf } from './signature.ts';

/** What is wrong with one member's view, each completing a sentence that begins with its name. */
type Invariant = (view: MemberView, cluster: Observation) => (string | false | undefined)[];

/** An invariant about the true members that a member list has wrong. */
function listed(describe: (wrong: Required<Comparison>) => string | false): Invariant {
  return ({ members }, { roster }) =>
    (members ? membershipDifferences(roster, members) : []).map(
      ({ member, ...wrong }) => member && describe({ member, ...wrong }),
    );
}

// Each is narrow, so that a signature can excuse one without excusing the others.
const INVARIANTS = {
  answers: ({ unanswered }) => [unanswered && `did not answer (${unanswered.join('; ')})`],

  'no-strangers': ({ members = [] }, { roster }) => {
    const ids = membershipDifferences(roster, members).flatMap((it) => (it.member ? [] : it.id));
    return [
      ids.length > 0 && `lists ${count(ids.length, 'member')} that nobody started: ${and(ids)}`,
    ];
  },

  'nobody-missing': listed((it) => it.actual === 'absent' && `does not list ${it.member}`),
  'voters-are-voters': listed(
    (it) => it.actual === 'learner' && `lists ${it.member}, a voter, as a learner`,
  ),
  'learners-are-learners': listed(
    (it) => it.actual === 'voter' && `lists ${it.member}, a learner, as a voter`,
  ),

  'same-peer-urls': ({ members = [] }, cluster) => {
    const [first] = cluster.views;
    return members.map(({ id, peerUrls }) => {
      const other = first?.members?.find((it) => it.id === id);
      const differs = other && other.peerUrls.toSorted().join() !== peerUrls.toSorted().join();
      return (
        differs && `has other peer URLs for ${nameOf(cluster, id)} than ${first?.member ?? ''} has`
      );
    });
  },

  // By minor version: a user's own build may stand in for a release, under a number of its own.
  versions: ({ member, server, cluster, storage }, { roster, due }) => {
    const started = roster.find((it) => it.member === member)?.version;
    return [
      server && started && minorOf(server) !== minorOf(started) && `runs ${server}, not ${started}`,
      due && cluster && minorOf(cluster) !== due && `has cluster version ${cluster}, not ${due}`,
      due &&
        storage &&
        minorOf(storage) !== storageVersionFor(due) &&
        `has storage version ${storage}, not ${storageVersionFor(due)}`,
    ];
  },

  'writes-kept': ({ writes }) => [
    writes &&
      writes.lost > 0 &&
      `lacks ${writes.lost} of ${count(writes.checked, 'acknowledged write')}, such as ${and(writes.examples)}`,
  ],

  'hashes-agree': ({ hash }, { views }) => {
    const first = views.find((it) => it.hash?.compacted === hash?.compacted);
    const differs = hash && first?.hash && first.hash.value !== hash.value;
    return [differs && `has another KV hash than ${first.member} at revision ${hash.revision}`];
  },
} satisfies Record<string, Invariant>;

export type InvariantName = keyof typeof INVARIANTS;

export const INVARIANT_NAMES = Object.keys(INVARIANTS);

export function violates(failure: Failure, name: InvariantName): boolean {
  return failure.kind === 'invariant' && failure.during === name;
}

/** They hold once the cluster has settled, which it cannot while the plan leaves it no quorum. */
export function violationsOf(observation: Observation): Failure[] {
  const { step, checkpoint, roster, views } = observation;
  if (checkpoint === undefined || checkpoint === 'failure' || !hasQuorum(roster)) return [];
  const expected = roster.filter((it) => it.state === 'running' || it.state === 'exited');

  return expected.flatMap(({ member }) => {
    const view = views.find((it) => it.member === member) ?? { member, unanswered: ['it is down'] };
    return Object.entries<Invariant>(INVARIANTS).flatMap(([during, invariant]) =>
      unique(invariant(view, observation))
        .filter((text) => typeof text === 'string')
        .map((text): Failure => ({
          kind: 'invariant',
          step,
          during,
          member,
          text: `${member} ${text}`,
        })),
    );
  });
}
