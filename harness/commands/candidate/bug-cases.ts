// The procedures that showed etcd's past bugs, moved onto the candidate. As the bundled matrices have
// them, most would run on an old release, and be over before the candidate has started.
import type { KnownBug } from '../../checks/known-bug.ts';
import { SIGNATURES } from '../../checks/signatures/index.ts';
import { GATES } from '../../config/spellings.ts';
import { type Case, versionsOf, withVersions } from '../../model/case.ts';
import { actionsOf, launchesOf } from '../../model/plan.ts';
import { bugsExpected, type Flags } from '../../model/settings.ts';
import { lowest, minorOf, minorsBetween, type Version } from '../../model/version.ts';
import { GATE_OF_FLAG, isIn, MINORS, patchesOf, takesFlag } from '../../model/version-table.ts';
import { planCase } from '../../plan/planner.ts';
import { ReproError } from '../../util/errors.ts';
import { pinCase } from '../latest.ts';
import { readCases } from '../load.ts';
import type { Candidate } from './candidate.ts';
import { distinctPlacements, type Placement } from './place.ts';
import { GATE } from './upgrades.ts';

export interface BugCases {
  placements: Placement[];
  /** The bugs whose procedure can tell nothing of the candidate. */
  unfit: string[];
  /** The bugs that the latest patch still has. Their cases could show no regression. */
  unfixed: string[];
}

export async function bugCases(
  candidate: Candidate,
  previous: Version | undefined,
): Promise<BugCases> {
  const placements: Placement[] = [];
  const unfit: string[] = [];
  const isUnfixed = ({ releases }: KnownBug): boolean => isIn(candidate.latest, releases);
  for (const known of SIGNATURES.filter((it) => !isUnfixed(it))) {
    const { id, matrix } = known.bug;
    const cases = (await readCases(matrix ? [matrix] : [])).map((it) => pinCase(it));
    const written = procedureOf(known, cases);
    const placement = written && moved(written, known, candidate, previous);
    if (placement) placements.push(placement);
    else unfit.push(id);
  }
  const unfixed = SIGNATURES.filter(isUnfixed).map((it) => it.bug.id);
  return { placements: distinctPlacements(placements, candidate.build.name), unfit, unfixed };
}

/** In the gate, such a case is named after its bug. */
export function isOfPastBug({ name }: { name: string }): boolean {
  return SIGNATURES.some((it) => it.bug.id === name);
}

/** A bug that takes the v2 API or a real client has no procedure that a gate can run. */
function procedureOf({ bug, needs }: KnownBug, cases: Case[]): Case | undefined {
  const chosen =
    cases.find((it) => it.expect === 'healthy' && it.name.startsWith('fixed')) ??
    cases.find((it) => bugsExpected(it.expect).includes(bug.id));
  return needs !== 'v2' && chosen?.clients.length === 0 ? chosen : undefined;
}

/** The candidate runs from the first minor version that ever had the bug. Before that, `previous` does. */
function moved(
  original: Case,
  { bug, releases }: KnownBug,
  { build, latest }: Candidate,
  previous: Version | undefined,
): Placement | undefined {
  const hadIt = (version: Version): boolean =>
    minorOf(version) in MINORS && patchesOf(minorOf(version)).some((it) => isIn(it, releases));
  const first = lowest(versionsOf(original).filter(hadIt)) ?? original.firstVersion;
  const written: Case = {
    ...original,
    matrix: { name: GATE, file: original.matrix.file },
    name: bug.id,
    description: `The procedure of ${original.matrix.name}/${original.name}, on the candidate. It shows this bug: ${bug.title}.`,
    grid: undefined,
    expect: 'healthy',
  };
  const placement: Placement = {
    written,
    expect: 'healthy',
    with: (version) =>
      withStableFlags(
        withVersions(written, (it) => {
          const runs = minorsBetween(first, it) < 0 ? (previous ?? version) : version;
          // A `downgrade` names a minor version, and not a release.
          return it === minorOf(it) ? minorOf(runs) : runs;
        }),
      ),
  };
  return [build.name, latest].every((it) => canRun(placement.with(it))) ? placement : undefined;
}

/** A flag that was experimental when the bug was found may have lost its prefix since, or be a gate. */
function withStableFlags(scenario: Case): Case {
  const { cluster, firstVersion } = scenario;
  const flags: Flags = {};
  for (const [name, value] of Object.entries(cluster.flags)) {
    const gate = GATE_OF_FLAG[name];
    if (takesFlag(firstVersion, name)) flags[name] = value;
    else if (gate) flags[GATES] = [flags[GATES] ?? [], `${gate}=${value}`].flat().join();
    else flags[name.replace(/^experimental-/, '')] = value;
  }
  return { ...scenario, cluster: { ...cluster, flags } };
}

function canRun(scenario: Case): boolean {
  try {
    return actionsOf(planCase(scenario, scenario.seed ?? 1))
      .flatMap(launchesOf)
      .every(({ version, flags }) => Object.keys(flags).every((it) => takesFlag(version, it)));
  } catch (error) {
    if (error instanceof ReproError) return false;
    throw error;
  }
}
