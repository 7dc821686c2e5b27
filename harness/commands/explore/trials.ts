import { outcomeKeyOf } from '../../model/outcome-key.ts';
import type { CaseRun } from '../../model/results.ts';
import type { Timing } from '../../model/settings.ts';
import { planAlike, planJobs } from '../../runner/jobs.ts';
import type { Runner } from '../../runner/runner.ts';
import { ReproError } from '../../util/errors.ts';
import { casesOf } from '../load.ts';
import { storeMatrix } from '../reported-run.ts';
import { matrixFor, type Procedure, writtenCase } from './procedure.ts';

export interface Trial {
  procedure: Procedure;
  name: string;
  /** What each of its runs came to. */
  outcomeKeys: string[];
}

/** Runs procedures, and remembers how each went. Two with the same plan are one. */
export class Trials {
  private readonly byPlan = new Map<string, Trial>();

  constructor(
    private readonly runner: Runner,
    private readonly timing: Timing | undefined,
  ) {}

  get all(): Trial[] {
    return [...this.byPlan.values()].filter((it) => it.outcomeKeys.length > 0);
  }

  /** Nothing if the planner refuses it, as it does a learner on 3.3. */
  lookUp(procedure: Procedure): (Trial & { isNew: boolean }) | undefined {
    const key = fingerprintOf(procedure);
    if (key === undefined) return undefined;
    const known = this.byPlan.get(key);
    const trial = known ?? { procedure, name: `p${this.byPlan.size + 1}`, outcomeKeys: [] };
    this.byPlan.set(key, trial);
    return { ...trial, isNew: !known };
  }

  /** A long search makes thousands of records, so the caller keeps or discards each. */
  async run({ procedure, name, outcomeKeys }: Trial): Promise<CaseRun> {
    const cases = storeMatrix(
      this.runner,
      `tried/${name}/explore.yaml`,
      matrixFor(procedure, { name }),
    );
    const [run] = await this.runner.runWhole(
      planAlike(cases, { timing: this.timing }, outcomeKeys.length + 1, 1),
    );
    if (!run) throw new Error('a job that was not interrupted has no run');
    outcomeKeys.push(outcomeKeyOf(run.verdict));
    this.runner.out.append(
      'tried/all.jsonl',
      `${JSON.stringify({ name, outcome: outcomeKeys.at(-1), ...writtenCase(procedure) })}\n`,
    );
    return run;
  }
}

export function fingerprintOf(procedure: Procedure): string | undefined {
  try {
    const [job] = planJobs(casesOf(matrixFor(procedure, { name: 'p' }), 'p.yaml'), {});
    return JSON.stringify([
      procedure.busy,
      job?.plan.phases.flatMap((it) => it.steps.map((step) => step.title)),
    ]);
  } catch (error) {
    if (error instanceof ReproError) return undefined;
    throw error;
  }
}
