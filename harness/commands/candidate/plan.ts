// What a run with a candidate does: the gate's own cases and measurements, or the matrices that are named.
import type { Case } from '../../model/case.ts';
import { actionsOf } from '../../model/plan.ts';
import { minorOf, type Version } from '../../model/version.ts';
import { type Job, planJobs } from '../../runner/jobs.ts';
import type { PlanOptions, Selection } from '../../runner/options.ts';
import { ReproError } from '../../util/errors.ts';
import { type MeasurementName, measurementsFrom } from '../compare/measure.ts';
import { selectParts } from '../compare/selection.ts';
import type { Resources } from '../resources.ts';
import { bugCases } from './bug-cases.ts';
import { type Candidate, candidateAt, patchBefore } from './candidate.ts';
import { distinctPlacements, place, type Placement } from './place.ts';
import { upgradesTo } from './upgrades.ts';

/** What only the gate's own plan has. */
export interface GateScope {
  /** The latest patch of the minor version before the candidate's. */
  previous?: Version;
  /** The bugs whose procedure can tell nothing of the candidate. */
  unfitBugs: string[];
  /** The bugs that the latest patch still has. */
  unfixedBugs: string[];
  /** The cases and measurements that the user's selection leaves out. */
  leftOut: string[];
}

export interface GatePlan {
  candidate: Candidate;
  /** It is absent if matrices were named. */
  scope?: GateScope;
  measurements: MeasurementName[];
  jobs: PlacedJob[];
  /** How many cases of the matrices have no place for the candidate. */
  withoutPlace: number;
}

export type PlacedJob = Job & { placement: Placement };

/** With no cases, it plans the gate. */
export async function planGate(
  cases: Case[] | undefined,
  path: string,
  options: PlanOptions & Selection,
  resources: Resources,
): Promise<GatePlan> {
  if (options.runtime === 'container') throw new ReproError('--candidate needs --runtime process');
  const candidate = await candidateAt(path, resources);
  const { placements, ...plan } = cases
    ? placeIn(cases, candidate, options)
    : await placeInGate(candidate, options, resources);
  const planPlaced = (placement: Placement, how: PlanOptions): PlacedJob[] =>
    planJobs([caseOf(placement, candidate, plan.scope)], how).map((it) => ({ ...it, placement }));

  const jobs = placements.flatMap((it) => planPlaced(it, options));
  const slow = plan.scope?.leftOut.length ? undefined : toRunAtRealTiming(jobs);
  const atRealTiming = slow
    ? planPlaced(slow.placement, { ...options, timing: 'real', repeat: 1 })
    : [];
  const repeat = (options.repeat ?? 1) + 1;
  return { ...plan, candidate, jobs: [...jobs, ...atRealTiming.map((it) => ({ ...it, repeat }))] };
}

type Placed = Omit<GatePlan, 'candidate' | 'jobs'> & { placements: Placement[] };

function placeIn(
  cases: Case[],
  { build, version, latest }: Candidate,
  { shard }: Selection,
): Placed {
  const placed = cases.flatMap((it) => place(it, build.name, latest) ?? []);
  if (placed.length === 0 && !shard) {
    throw new ReproError(
      `--candidate ${build.path}: it is etcd ${version}, and no case has a place for it. A path must have a release of ${minorOf(version)}, or end soundly on the minor version before`,
    );
  }
  const placements = distinctPlacements(placed, build.name);
  return { placements, measurements: [], withoutPlace: cases.length - placed.length };
}

async function placeInGate(
  candidate: Candidate,
  selection: Selection,
  resources: Resources,
): Promise<Placed> {
  const previous = await patchBefore(candidate.version, resources);
  const bugs = await bugCases(candidate, previous);
  const all = [...upgradesTo(candidate, previous), ...bugs.placements];
  const { cases, measurements, leftOut } = selectParts(
    measurementsFrom(candidate.latest),
    all,
    (it) => it.written,
    selection,
  );
  const scope = { previous, unfitBugs: bugs.unfit, unfixedBugs: bugs.unfixed, leftOut };
  return { placements: cases, measurements, scope, withoutPlace: 0 };
}

function caseOf(placement: Placement, { build, latest }: Candidate, scope?: GateScope): Case {
  const { written, expect } = placement;
  return {
    ...placement.with(build.name),
    expect,
    builds: [build],
    candidate: build.path,
    latest: [...(scope ? [scope.previous ?? latest] : (written.latest ?? [])), latest],
    command: scope && ['run'],
  };
}

/** Fast timing takes shortcuts that could hide a fault, so one sound case must run with none. */
function toRunAtRealTiming(jobs: PlacedJob[]): PlacedJob | undefined {
  const [chosen] = jobs.toSorted(bySuitability);
  const isReal = (it: Job): boolean => it.scenario.cluster.timing === 'real';
  return chosen && !jobs.some((it) => isReal(it) && bySoundness(it, chosen) <= 0)
    ? chosen
    : undefined;
}

function bySoundness(a: PlacedJob, b: PlacedJob): number {
  const isUnsound = (it: PlacedJob): number => Number(it.placement.written.expect !== 'healthy');
  return isUnsound(a) - isUnsound(b);
}

/** The best case is the shortest that is to be healthy, and in which several members make a hop. */
function bySuitability(a: PlacedJob, b: PlacedJob): number {
  const rollsCluster = ({ scenario: { cluster, path } }: Job): number =>
    Number(cluster.size > 1 && path.some((it) => it.step.do === 'hop'));
  return (
    bySoundness(a, b) ||
    rollsCluster(b) - rollsCluster(a) ||
    actionsOf(a.plan).length - actionsOf(b.plan).length
  );
}
