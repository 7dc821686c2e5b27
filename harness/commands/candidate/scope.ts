// What a run with a candidate exercised, and what it did not.
import { minorsBetween } from '../../model/version.ts';
import { MINORS } from '../../model/version-table.ts';
import { unique } from '../../util/lists.ts';
import { and, count } from '../../util/wording.ts';
import { goesBack } from '../compare/cases.ts';
import type { MeasurementName } from '../compare/measure.ts';
import { isOfPastBug } from './bug-cases.ts';
import type { GatedCase } from './bugs.ts';
import type { Candidate } from './candidate.ts';
import type { GatePlan, GateScope } from './plan.ts';

const MEASURED: Record<MeasurementName, string> = {
  surface: 'metrics, flags, feature gates, defaults and HTTP routes',
  behaviour:
    'behaviour in fixed experiments on leases, locks, watches, access, settings, learners, damaged files and a lost quorum',
  cost: 'cost under a short load',
};

export function exercised(
  { candidate, measurements, scope }: GatePlan,
  gated: GatedCase[],
): string[] {
  if (!scope) return [];
  const cases = gated.map((it) => it.job.scenario);
  const own = cases.filter((it) => !isOfPastBug(it));
  const ofBugs = cases.length - own.length;
  const compared = own.filter((it) => it.cluster.compare);
  const underTraffic = own.filter((it) => !it.cluster.compare);
  const origins = unique(compared.map((it) => it.firstVersion));
  const when =
    scope.leftOut.length === 0
      ? 'in a mixed cluster, with authentication, with a full quota, and after a restart, a raft snapshot, a defragmentation, a restore and the way back'
      : `in ${and(compared.map((it) => it.name))}`;
  const ways = underTraffic.map((it) =>
    it.cluster.tls ? 'by replacing members over TLS' : 'in place',
  );
  return [
    ...measurements.map((it) => `It was compared with ${candidate.latest} in its ${MEASURED[it]}.`),
    compared.length > 0 &&
      `Its replies and stored state were compared with those of ${and(origins)} ${when}.`,
    underTraffic.length > 0 && `A cluster was upgraded to it under traffic, ${and(ways)}.`,
    ofBugs > 0 && `It ran the procedures of ${count(ofBugs, 'past bug')}.`,
  ].filter((it) => it !== false);
}

export function notExercised({ candidate, scope, withoutPlace }: GatePlan): string[] {
  const { build } = candidate;
  if (!scope) {
    return [
      `Only the matrices that you named were run. To learn whether to release, run the gate: give --candidate with no matrix.`,
      ...(withoutPlace > 0
        ? [`${count(withoutPlace, 'case')} had no place for ${build.name}.`]
        : []),
    ];
  }
  return [...leftOutOf(scope), ...beyondGate(scope, candidate)];
}

function leftOutOf({ leftOut }: GateScope): string[] {
  if (leftOut.length === 0) return [];
  const named = leftOut.length > 5 ? `${count(leftOut.length, 'part')} of the gate` : and(leftOut);
  return [`Your selection left out ${named}.`];
}

function beyondGate(
  { previous, unfitBugs, unfixedBugs }: GateScope,
  { build: { name }, latest }: Candidate,
): string[] {
  const next = Object.keys(MINORS).find((it) => minorsBetween(name, it) === 1);
  return [
    'The gate tries no real client such as kube-apiserver, no slow or failing disk, no large database and no long run, and only some flags beyond the defaults.',
    next !== undefined && `It was not upgraded to ${next}.`,
    previous !== undefined &&
      !goesBack({ old: previous, new: name }) &&
      `It was not taken back to ${previous}, since etcd has no working downgrade there.`,
    unfitBugs.length > 0 &&
      `The procedures of ${count(unfitBugs.length, 'past bug')} were not run, since they need what the candidate or the gate lacks.`,
    unfixedBugs.length > 0 &&
      `The procedures of ${count(unfixedBugs.length, 'bug')} that ${latest} still has were not run. To see whether the candidate fixes one, name its matrix.`,
  ].filter((it) => it !== false);
}
