import picocolors from 'picocolors';
import { describeFailure } from '../model/failure.ts';
import { groupBy, unique } from '../model/lists.ts';
import { stepsOf } from '../model/record.ts';
import type { CaseRun, Conclusion, Run } from '../model/results.ts';
import { describeExpectation } from '../model/settings.ts';
import type { Finding } from '../model/verdict.ts';
import { count } from '../model/words.ts';
import { plain, table, wantsColour } from './terminal.ts';

type Colours = ReturnType<typeof picocolors.createColors>;

const LOG_LINES_SHOWN = 3;
const LOG_LINE_WIDTH = 240;

const titleOf = ({ result }: CaseRun): string => plain(`${result.matrix}/${result.name}`);
const outcomeOf = ({ result }: CaseRun): string =>
  [result.outcome, result.signatures.join(', ')].join(' ').trim();
const markOf = ({ result }: CaseRun, colours: Colours): string =>
  result.asExpected ? colours.green('✓') : colours.red('✗');

/** The line that says a case has finished. */
export function describeCase(run: CaseRun, stream: { isTTY?: boolean }): string {
  const { repeat, seconds } = run.result;
  const mark = markOf(run, picocolors.createColors(wantsColour(stream)));
  return `${mark} ${titleOf(run)}${repeat > 1 ? ` #${repeat}` : ''}: ${outcomeOf(run)} (${seconds.toFixed(1)} s)`;
}

/** A table of the cases, the story of each that is not simply healthy, and the totals. */
export function describeRun(run: Run, stream: { isTTY?: boolean }): string {
  const colours = picocolors.createColors(wantsColour(stream));
  // Repeats that came out alike are told once.
  const groups = groupBy(
    run.cases,
    (it) => `${titleOf(it)} ${outcomeOf(it)} ${String(it.result.asExpected)}`,
  );
  const alike = groups.map((all) => ({ first: all[0], all }));
  const rows = alike.map(({ first, all }) => [
    markOf(first, colours),
    titleOf(first) + (all.length > 1 ? ` ×${all.length}` : ''),
    first.header.versions.join(' → '),
    outcomeOf(first),
    first.result.asExpected
      ? 'as expected'
      : colours.red(plain(`expected ${describeExpectation(first.result.expected)}`)),
    `${(all.reduce((sum, it) => sum + it.result.seconds, 0) / all.length).toFixed(1)} s`,
  ]);
  const stories = alike
    .map((it) => it.first)
    .filter(({ result }) => result.outcome !== 'healthy' || !result.asExpected)
    .toSorted((a, b) => Number(b.result.asExpected) - Number(a.result.asExpected))
    .map((it) =>
      [
        colours.bold(`${titleOf(it)}: ${it.result.outcome}`),
        ...storyOf(it).map((line) => `  ${plain(line)}`),
      ].join('\n'),
    );
  const warnings = unique(
    run.cases.flatMap((it) => it.header.warnings.map((text) => `Warning: ${titleOf(it)}: ${text}`)),
  );
  const kept = run.cases.flatMap((it) =>
    it.kept.map((folder) => plain(`Kept: ${titleOf(it)}: ${folder}`)),
  );
  const ending = run.conclusion
    ? describeConclusion(run.conclusion, stream)
    : totalsOf(run, colours);
  return [table(rows), ...stories, warnings.map(plain).join('\n'), kept.join('\n'), ending]
    .filter(Boolean)
    .join('\n\n');
}

function storyOf({ header, verdict }: CaseRun): string[] {
  const steps = stepsOf(header);
  const stepOf = (number: number): string =>
    `step ${number} (${steps[number - 1]?.title ?? 'unknown'})`;
  const findingOf = ({ bug, kind, step, summary, facts, logs }: Finding): string[] => [
    `${bug.id}${kind === 'latent' ? ' (latent)' : ''}: ${bug.title}`,
    `  At ${stepOf(step)}: ${summary}`,
    ...facts.map((it) => `  ${it}`),
    ...logs
      .slice(0, LOG_LINES_SHOWN)
      .map((it) => `  ${it.member}.log:${it.number}: ${it.text.slice(0, LOG_LINE_WIDTH)}`),
    ...(bug.fixed ? [`  Fixed in ${bug.fixed}`] : []),
  ];
  const isToldBelow =
    verdict.outcome === 'broken' ||
    verdict.outcome === 'reproduced' ||
    verdict.outcome === 'latent';
  return [
    ...(isToldBelow ? [] : verdict.summary.split('\n')),
    ...verdict.unexplained.map((it) => `At ${stepOf(it.step)}: ${describeFailure(it)}`),
    ...verdict.findings.flatMap(findingOf),
    `Run it again: ${header.rerun}`,
  ];
}

function totalsOf({ cases, interrupted }: Run, colours: Colours): string {
  const surprises = cases.filter((it) => !it.result.asExpected).length;
  const totals = `${cases.length - surprises} of ${count(cases.length, 'case run')} as expected`;
  if (interrupted) return colours.yellow(`Interrupted. ${totals}.`);
  return surprises === 0
    ? colours.green(`${totals}.`)
    : colours.red(`${totals}, and ${surprises} not.`);
}

export function describeConclusion(
  { headline, good, sections }: Conclusion,
  stream: { isTTY?: boolean },
): string {
  const colours = picocolors.createColors(wantsColour(stream));
  const blocks = sections.map(({ title, lines }) =>
    [colours.bold(plain(title)), ...lines.map((it) => `  ${plain(it)}`)].join('\n'),
  );
  return [...blocks, colours.bold((good ? colours.green : colours.red)(plain(headline)))].join(
    '\n\n',
  );
}
