import type { CaseRun, Conclusion, Run } from '../model/results.ts';
import { describeExpectation } from '../model/settings.ts';
import { account, headline, INTERRUPTED, mismatch, runName, unexpectedFirst } from './account.ts';
import { plain } from './terminal.ts';

// GitHub drops a summary of over 1 MiB. These limits keep it under, whatever the run.
const MOST_ROWS = 300;
const LONGEST_TEXT = 300;

/** Markdown for `GITHUB_STEP_SUMMARY`. */
export function renderJobSummary(run: Run): string {
  const cases = unexpectedFirst(run.cases);
  const omitted = cases.length - MOST_ROWS;
  const blocks = [
    ...(run.conclusion ? conclusionBlocks(run.conclusion) : []),
    `## ${headline(run)}`,
    ...(run.interrupted ? [INTERRUPTED] : []),
    [
      '| Verdict | Case | Path | Outcome | Expected | What happened |',
      '| --- | --- | --- | --- | --- | --- |',
      ...cases.slice(0, MOST_ROWS).map(row),
    ].join('\n'),
    ...(omitted > 0 ? [`The HTML report has ${omitted} more.`] : []),
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** One workflow command for each unexpected case, to be printed on a line of its own. */
export function renderAnnotations(run: Run): string[] {
  return run.cases
    .filter((it) => !it.result.asExpected)
    .map((it) => {
      const title = percentEncode(plain(`${it.result.matrix} / ${runName(it)}`), /[%:,]/g);
      const message = percentEncode([mismatch(it), ...account(it)].map(plain).join('\n'), /[%\n]/g);
      return `::error title=${title}::${message}`;
    });
}

function conclusionBlocks({ headline, good, sections }: Conclusion): string[] {
  return [
    `## ${good ? '✅' : '❌'} ${markdownText(headline)}`,
    ...sections.flatMap(({ title, lines }) => [
      `### ${markdownText(title)}`,
      lines.map((line) => `- ${markdownText(line)}`).join('\n'),
    ]),
  ];
}

function row(run: CaseRun): string {
  const { result, header } = run;
  const cells = [
    `${result.matrix} / ${runName(run)}`,
    header.versions.join(' → '),
    result.outcome,
    describeExpectation(result.expected),
    result.summary.length > LONGEST_TEXT
      ? `${result.summary.slice(0, LONGEST_TEXT)}…`
      : result.summary,
  ];
  const verdict = result.asExpected ? '✅ as expected' : '❌ **unexpected**';
  return `| ${[verdict, ...cells.map(markdownText)].join(' | ')} |`;
}

/** One line in which nothing is markup: CommonMark lets a backslash disarm any punctuation. */
function markdownText(text: string): string {
  const markup = /[!-+:-@[-`{-~]|^-|(?<=^\d+|www)\.(?!\d)/gi;
  return text.replace(/\s+/g, ' ').trim().replace(markup, '\\$&');
}

function percentEncode(text: string, reserved: RegExp): string {
  return text.replace(reserved, encodeURIComponent);
}
