// What the command line shows of a run. It may not import report/ itself.
import { appendFileSync } from 'node:fs';
import type { Run } from '../model/results.ts';

export { describeCase, describeRun } from '../report/console.ts';
export { createProgressView } from '../report/progress.ts';

/** Under GitHub Actions: adds to the job summary, and returns an annotation for each surprise. */
export async function tellGitHub(run: Run, env: NodeJS.ProcessEnv): Promise<string[]> {
  if (env.GITHUB_ACTIONS !== 'true') return [];
  const { renderAnnotations, renderJobSummary } = await import('../report/github.ts');
  if (env.GITHUB_STEP_SUMMARY) appendFileSync(env.GITHUB_STEP_SUMMARY, renderJobSummary(run));
  return renderAnnotations(run);
}
