import { createHash } from 'node:crypto';
import type { VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { lastTry } from '../../model/record.ts';
import type { CaseRun, Run } from '../../model/results.ts';
import { headline } from '../account.ts';
import { groupBy } from '../group-by.ts';
import { CaseFrame } from './case/frame.tsx';
import { packLogs } from './case/pack-logs.ts';
import { partsOf } from './case/parts.tsx';
import { SCRIPT } from './client/script.ts';
import { caseId } from './links.ts';
import { Overview } from './overview/overview.tsx';
import { pack } from './pack.ts';
import { paletteOf, type Palette } from './palette.ts';
import { PAGE_STYLE } from './styles/page.ts';
import { THEME } from './styles/theme.ts';
import { TIMELINE_STYLE } from './styles/timeline.ts';

/** The cases share this many bytes, which leaves room for the overview in a page of 20 MB. */
const BYTES_FOR_CASES = 18_000_000;
/** More than this would make one case slow to open. */
const MOST_FOR_ONE_CASE = 1_000_000;

const STYLE = THEME + TIMELINE_STYLE + PAGE_STYLE;

/** The whole report as one file, which needs nothing else and may ask for nothing else. */
export async function renderHtml(run: Run): Promise<string> {
  const budget = Math.min(MOST_FOR_ONE_CASE, BYTES_FOR_CASES / run.cases.length);
  const packed: VNode[] = [];
  for (const matrix of groupBy(run.cases, (it) => it.result.matrix)) {
    const palette = paletteOf(matrix);
    for (const it of matrix) packed.push(await packCase(it, palette, budget));
  }
  return `<!doctype html>${renderToString(<Page run={run} packed={packed} />)}`;
}

async function packCase(run: CaseRun, palette: Palette, budget: number): Promise<VNode> {
  const record = await run.load();
  const parts = await pack(partsOf(run, record, palette));
  const logs = await packLogs(lastTry(record), run.verdict, budget - parts.length);
  return (
    <>
      <script type="text/plain" data-parts={caseId(run)}>
        {parts}
      </script>
      <script type="text/plain" data-logs={caseId(run)}>
        {logs}
      </script>
    </>
  );
}

function Page({ run, packed }: { run: Run; packed: VNode[] }) {
  const hash = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const policy = `default-src 'none'; style-src ${hash(STYLE)}; script-src ${hash(SCRIPT)}`;
  const [started] = run.cases.map((it) => it.header.startedAt).sort();
  return (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <title>{`${run.conclusion?.headline ?? headline(run)} · etcd-repro`}</title>
        <style dangerouslySetInnerHTML={{ __html: STYLE }} />
      </head>
      <body>
        <header class="top line">
          <span>
            <b>etcd-repro</b>{' '}
            <span class="tagline">· upgrade paths, run on real etcd clusters</span>
          </span>
          {started && <time>{started.replace(/T(\d\d:\d\d).*Z$/, ' $1 UTC')}</time>}
        </header>
        <main>
          <noscript>
            <p class="notice">The timelines and the cases' pages need JavaScript.</p>
          </noscript>
          <Overview run={run} />
          <CaseFrame cases={run.cases} />
        </main>
        {packed}
        <script dangerouslySetInnerHTML={{ __html: SCRIPT }} />
      </body>
    </html>
  );
}
