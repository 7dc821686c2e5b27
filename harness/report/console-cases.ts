// What the console says of a run's cases: the unexpected ones in full, and the others in short.
import stringWidth from 'fast-string-width';
import type { CaseRun } from '../model/results.ts';
import { describeExpectation } from '../model/settings.ts';
import { OUTCOMES } from '../model/verdict.ts';
import { type Group, groupBy, unique } from '../util/lists.ts';
import { and, count } from '../util/wording.ts';
import {
  account,
  BRIEFLY,
  caseTitle,
  causeOf,
  groupAlike,
  mismatch,
  pathOf,
  runTitle,
} from './account.ts';
import { block, type Colours, paragraph, plain, table, wrap } from './terminal.ts';

/** Without `--verbose`, these limits keep a run within a screen or two, however many cases it has. */
const MOST = { stories: 3, furtherFailures: 10, names: 4, rows: 8, bugs: 4 };

/** What the table's other columns leave of 100. */
const TITLE_WIDTH = 62;

export function markOf({ result }: CaseRun, colours: Colours): string {
  return result.asExpected ? colours.green('✓') : colours.red('✗');
}

/** Each mismatch once, with all the cases that had it. */
export function describeUnexpected(cases: CaseRun[], colours: Colours, verbose: boolean): string[] {
  const mismatches = groupBy(
    cases.filter((it) => !it.result.asExpected),
    // Cases differ in the numbers of their members, steps and releases, and not only in what failed.
    (it) => causeOf(it) + (mismatch(it) + it.verdict.summary).replace(/\d+/g, ''),
  );
  const told = verbose ? mismatches : mismatches.slice(0, MOST.stories);
  const rest = mismatches.slice(told.length);
  const named = rest.slice(0, MOST.furtherFailures).map(([run, ...same]) => {
    const others = same.length > 0 ? ` (and ${count(same.length, 'more case run')})` : '';
    return `${markOf(run, colours)} ${plain(`${runTitle(run)}${others}: ${mismatch(run)}`)}`;
  });
  const unnamed = rest.slice(named.length).flat().length;
  if (unnamed > 0) named.push(`The report has ${count(unnamed, 'more unexpected case run')}.`);
  return [...told.map((it) => storyOf(it, colours, verbose)), named.join('\n')];
}

/** Tells of the first of these runs, which all came out alike. */
function storyOf(runs: Group<CaseRun>, colours: Colours, verbose: boolean): string {
  const [run] = runs;
  const [title = '', ...others] = groupBy(runs, caseTitle).map(titleOf);
  const named = verbose ? others : others.slice(0, MOST.names);
  if (named.length < others.length) named.push(count(others.length - named.length, 'more case'));
  const lines = account(run, BRIEFLY);
  const body = block(
    title,
    [
      `Path: ${pathOf(run)}`,
      mismatch(run),
      ...(named.length > 0 ? [`The same happened in ${and(named)}.`] : []),
      ...lines.slice(0, -1),
    ],
    colours.bold,
  );
  // The last line is a command, which must stay whole to be pasted.
  return `${markOf(run, colours)} ${body}\n  ${plain(lines.at(-1) ?? '')}`;
}

function titleOf(repeats: Group<CaseRun>): string {
  return plain(caseTitle(repeats[0])) + (repeats.length > 1 ? ` ×${repeats.length}` : '');
}

/** A row for each case that went as expected, or their totals if they are many, and a line for each bug. */
export function summariseExpected(cases: CaseRun[], colours: Colours): string {
  const expected = cases.filter((it) => it.result.asExpected);
  const groups = groupAlike(expected);
  const rows = groups.map((alike) => [
    `${markOf(alike[0], colours)} ${titleOf(alike)}`,
    alike[0].result.outcome,
    plain(alike[0].header.versions.join(' → ')),
  ]);
  const totals = OUTCOMES.flatMap((outcome) => {
    const { length } = expected.filter((it) => it.result.outcome === outcome);
    return length > 0 ? `${length} ${outcome}` : [];
  });
  const overview =
    rows.length > MOST.rows
      ? `${colours.green('✓')} ${expected.length} case runs went as expected: ${and(totals)}.`
      : table(rows);
  return [overview, ...expectedBugLines(expected)].join('\n');
}

function expectedBugLines(expected: CaseRun[]): string[] {
  const bugs = groupBy(
    expected.flatMap((it) => it.verdict.findings.map(({ bug }) => bug)),
    (it) => it.id,
  ).map(([bug]) => bug);
  const lines = unique([
    ...bugs.map(
      ({ id, title, fixed }) => `Found ${id}${fixed ? ` (fixed in ${fixed})` : ''}: ${title}.`,
    ),
    ...expected.flatMap(({ result }) =>
      result.outcome === 'broken' ? `Failed as expected: ${result.summary}` : [],
    ),
  ]);
  if (lines.length <= MOST.bugs) return lines.map(plain);
  return [paragraph(`They showed ${lines.length} bugs, each of which was expected.`)];
}

/** With `--verbose`: a table with each case's whole path, and the story of each expected bug. */
export function describeExpected(cases: CaseRun[], colours: Colours): string[] {
  const groups = groupAlike(cases.filter((it) => it.result.asExpected));
  const stories = groups
    .filter(([run]) => run.result.outcome !== 'healthy')
    .map((it) => storyOf(it, colours, true));
  return [...stories, tableOf(groupAlike(cases), colours)];
}

/** A row for each case, with its path below. A title that is too long has a line of its own. */
function tableOf(groups: Group<CaseRun>[], colours: Colours): string {
  const entries = groups.map((alike) => {
    const [run] = alike;
    const { outcome, signatures, asExpected, expected } = run.result;
    const title = titleOf(alike);
    const heading = `${markOf(run, colours)} ${title}`;
    const fits = stringWidth(title) <= TITLE_WIDTH;
    const seconds = alike.reduce((sum, it) => sum + it.result.seconds, 0) / alike.length;
    const remarks = [
      ...(signatures.length > 0 ? [`Found: ${signatures.join(', ')}.`] : []),
      ...(asExpected ? [] : [`Expected: ${describeExpectation(expected)}.`]),
    ];
    return {
      above: fits ? [] : [heading],
      cells: [
        fits ? heading : '',
        outcome,
        asExpected ? 'as expected' : colours.red('unexpected'),
        `${seconds.toFixed(1)} s`,
      ],
      below: [pathOf(run), remarks.join(' ')].flatMap((it) => wrap(it, '    ')),
    };
  });
  const rows = table(entries.map((it) => it.cells)).split('\n');
  return entries.flatMap(({ above, below }, at) => [...above, rows[at], ...below]).join('\n');
}
