import { outcomeKeyOf } from '../../model/outcome-key.ts';
import type { CaseRun } from '../../model/results.ts';
import type { Timing } from '../../model/settings.ts';
import { planJobs } from '../../runner/jobs.ts';
import type { Turn } from '../../runner/queue.ts';
import type { Runner, TriedJob } from '../../runner/runner.ts';
import { matrixFor } from '../../search/planning.ts';
import type { Procedure } from '../../search/procedure.ts';
import { write } from '../../search/write.ts';
import { storeMatrix } from '../reported-run.ts';
import { type OwnBuild, withBuilds } from './own-builds.ts';

/** Runs the search's procedures, and lists each in `tried/all.jsonl`. */
export class Trials {
  private count = 0;

  constructor(
    private readonly runner: Runner,
    private readonly timing: Timing | undefined,
    readonly builds: OwnBuild[],
  ) {}

  /** A long search makes thousands of records, so the caller keeps or discards each. */
  async run(procedure: Procedure, turn: Turn): Promise<TriedJob> {
    const name = `p${++this.count}`;
    const matrix = matrixFor(procedure, { name });
    const cases = storeMatrix(this.runner, `tried/${name}/explore.yaml`, matrix);
    const [job] = planJobs(
      cases.map((it) => withBuilds(it, this.builds)),
      { timing: this.timing },
    );
    if (!job) throw new Error('a procedure has no plan');
    const tried = await this.runner.tryOut(job, turn);
    const { seconds } = tried.run.result;
    const line = {
      name,
      outcome: outcomeKeyOf(tried.run.verdict),
      seconds,
      ...write(procedure).written,
    };
    this.runner.out.append('tried/all.jsonl', `${JSON.stringify(line)}\n`);
    return tried;
  }

  discard(run: CaseRun): void {
    this.runner.discard(run);
    this.runner.out.clear(`tried/${run.result.name}/`);
  }
}
