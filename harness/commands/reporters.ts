import type { Results, Run } from '../model/results.ts';
import { REPORT_FILES } from '../records/layout.ts';
import type { OutFolder } from '../records/out-folder.ts';
import type { CasePages } from '../report/html/case/pages.tsx';
import { renderHtml } from '../report/html/page.tsx';
import { renderJunit } from '../report/junit.ts';

/** A run whose reports are written. */
export interface FinishedRun extends Run {
  /** Holds `index.html`, `junit.xml`, `results.json` and the records. */
  folder: string;
  results: Results;
}

export async function publish(run: Run, out: OutFolder, pages: CasePages): Promise<FinishedRun> {
  const results: Results = {
    schema: 1,
    ...(run.interrupted && { interrupted: true }),
    ...(run.conclusion && { conclusion: run.conclusion }),
    cases: run.cases.map((it) => it.result),
  };
  out.write(REPORT_FILES.results, `${JSON.stringify(results, null, 2)}\n`);
  out.write(REPORT_FILES.junit, renderJunit(run));
  out.write(REPORT_FILES.html, await renderHtml(run, pages));
  return { ...run, folder: out.path, results };
}
