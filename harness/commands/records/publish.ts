import type { Results, Run } from '../../model/results.ts';
import type { OutFolder } from './out-folder.ts';

/** A run whose reports are written. */
export interface FinishedRun extends Run {
  /** Holds `index.html`, `junit.xml`, `results.json` and the records. */
  folder: string;
  results: Results;
}

export async function publish(run: Run, out: OutFolder): Promise<FinishedRun> {
  const results: Results = {
    schema: 1,
    ...(run.interrupted && { interrupted: true }),
    ...(run.conclusion && { conclusion: run.conclusion }),
    cases: run.cases.map((it) => it.result),
  };
  out.write('results.json', `${JSON.stringify(results, null, 2)}\n`);
  const [{ renderJunit }, { renderHtml }] = await Promise.all([
    import('../../report/junit.ts'),
    import('../../report/html/page.tsx'),
  ]);
  out.write('junit.xml', renderJunit(run));
  out.write('index.html', await renderHtml(run));
  return { ...run, folder: out.path, results };
}
