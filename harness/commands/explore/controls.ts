// A control is a run of a find without what is thought to cause it: the user's build, or the upgrade.
import { type Case, versionsOf, withVersions } from '../../model/case.ts';
import type { Find } from '../../model/exploration.ts';
import { expectationMetBy } from '../../model/outcome-key.ts';
import type { CaseRun } from '../../model/results.ts';
import type { Timing } from '../../model/settings.ts';
import { type Job, planAlike } from '../../runner/jobs.ts';
import type { Runner } from '../../runner/runner.ts';
import { observedIn, showsTarget, type Target } from '../../search/target.ts';
import { allInOrder } from '../../util/async.ts';
import { ReproError } from '../../util/errors.ts';
import { unique } from '../../util/lists.ts';
import { and } from '../../util/wording.ts';
import { buildsIn, withControls } from './own-builds.ts';
import type { Trials } from './trials.ts';

/** A failure that needs luck must not be put down to a build for one lucky run of its release. */
const RUNS_ON_A_RELEASE = 5;

export interface ControlRun {
  what: string;
  run: CaseRun;
}

export interface ControlOptions {
  runner: Runner;
  trials: Trials;
  timing?: Timing;
  rank: number;
}

/** Runs a find with the releases in the place of the user's builds, if it starts any of those. */
export async function runOnRelease(
  written: Case,
  target: Target,
  options: ControlOptions,
): Promise<(NonNullable<Find['control']> & { shown?: ControlRun }) | undefined> {
  const { builds } = options.trials;
  const releases = buildsIn(written, builds).map((it) => it.control);
  if (releases.length === 0) return undefined;
  const runs = await runControl(withControls(written, builds), RUNS_ON_A_RELEASE, options);
  const failed = runs.find((it) => showsTarget(observedIn(it.verdict), target));
  const run = failed ?? runs.find((it) => expectationMetBy(it.verdict));
  const what = `a cluster with the release ${and(releases)} in the place of the build`;
  return { releases, fails: run ? run === failed : null, shown: run && { what, run } };
}

export async function runWithoutUpgrade(
  failing: Case,
  options: ControlOptions,
): Promise<ControlRun | undefined> {
  const { what, scenario } = withoutUpgrade(failing);
  const [run] = await runControl(scenario, 1, options);
  return run && { what, run };
}

/** The failing case less its upgrades, or if it has none, less its steps. */
export function withoutUpgrade(failing: Case): { what: string; scenario: Case } {
  const { firstVersion } = failing;
  if (unique(versionsOf(failing)).length === 1)
    return {
      what: `a new cluster on ${firstVersion} that takes none of the later steps`,
      scenario: { ...failing, path: [], requires: [] },
    };
  const path = failing.path.filter(({ step }) => step.do !== 'downgrade');
  return {
    what: `a cluster that takes the same steps and stays on ${firstVersion}`,
    scenario: withVersions({ ...failing, path }, () => firstVersion),
  };
}

function runControl(
  scenario: Case,
  times: number,
  { runner, trials, timing, rank }: ControlOptions,
): Promise<CaseRun[]> {
  return allInOrder(
    planControl(scenario, times, timing).map(async (job) => {
      const { run } = await runner.tryOut(job, { rank });
      trials.discard(run);
      return run;
    }),
  );
}

/** A control may ask for a step that its releases do not have, and then it is not run. */
function planControl(scenario: Case, times: number, timing?: Timing): Job[] {
  try {
    return planAlike([{ ...scenario, name: 'control', expect: 'healthy' }], { timing }, 1, times);
  } catch (error) {
    if (error instanceof ReproError) return [];
    throw error;
  }
}
