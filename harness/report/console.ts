import type { CaseRun, Run } from '../model/results.ts';
import { reasonsAndDetails, type Section } from '../model/section.ts';
import { statusOf } from '../model/status.ts';
import { compareVersions, isBuild } from '../model/version.ts';
import { groupBy, unique } from '../util/lists.ts';
import { and, capitalised, count } from '../util/wording.ts';
import { caseTitle, runTitle } from './account.ts';
import {
  describeExpected,
  describeUnexpected,
  markOf,
  summariseExpected,
} from './console-cases.ts';
import { headline, isGood } from './headline.ts';
import { block, type Colours, coloursFor, paragraph, plain, wrap } from './terminal.ts';

const SOURCES = {
  release: "upstream's archives",
  image: 'images',
  go: 'Go builds',
  conda: 'conda-forge',
};

/** Without `--verbose`, a conclusion's details are shown only while the text has at most so many lines. */
const SCREEN_LINES = 22;
/** Without `--verbose`, so many warnings are shown, and as many things that were not checked. */
const MOST_REMARKS = 4;

/** The mark and the text that say that a case has finished. */
export function describeCase(run: CaseRun, stream: { isTTY?: boolean }): [string, string] {
  const { outcome, signatures } = run.result;
  // What breaks a case is never a known bug, so the two must not read as one.
  const lead = outcome === 'broken' && signatures.length > 0 ? 'broken, and also has' : outcome;
  const text = `${runTitle(run)}: ${lead} ${signatures.join(', ')}`.trim();
  return [markOf(run, coloursFor(stream)), plain(text)];
}

/** Failures come first. The answer comes last, since the end is what a terminal shows. */
export function describeRun(run: Run, stream: { isTTY?: boolean }, verbose = false): string {
  const colours = coloursFor(stream);
  const { cases, conclusion } = run;
  // A rehearsal, a comparison and the gate tell of their cases themselves, but not of any that are merged with them.
  const tellsOfCases = (conclusion?.answer ?? conclusion?.differences) !== undefined && !run.parts;
  const most = verbose ? Infinity : MOST_REMARKS;
  // A path must stay whole, to be copied.
  const kept = cases.flatMap((it) => it.kept.map((path) => `Kept: ${caseTitle(it)}: ${path}`));
  const opening = [
    ...(tellsOfCases ? [] : describeCases(run, colours, verbose)),
    describeBinaries(run, verbose),
    // A search keeps only its failures as cases, and its conclusion says what it did not try.
    ...(tellsOfCases || (run.exploration && !run.parts)
      ? []
      : [describeIntended(run, colours, most), describeUnchecked(run, colours, most)]),
    describeWarnings(run, most),
    unique(kept).map(plain).join('\n'),
  ];

  const { reasons, details } = reasonsAndDetails(conclusion?.sections ?? []);
  const blockOf = ({ title, lines }: Section): string => block(title, lines, colours.bold);
  const answer = (isGood(run) ? colours.green : colours.red)(wrap(headline(run)).join('\n'));
  const textWith = (shown: Section[]): string =>
    [
      ...opening,
      // With no story of a case above them, differences are the first thing to read.
      ...(conclusion?.differences ? [...reasons, ...shown] : [...shown, ...reasons]).map(blockOf),
      describeOmitted(details.filter((it) => !shown.includes(it))),
      colours.bold(answer),
    ]
      .filter(Boolean)
      .join('\n\n');
  const shown: Section[] = [];
  for (const section of details) {
    if (verbose || textWith([...shown, section]).split('\n').length <= SCREEN_LINES)
      shown.push(section);
  }
  return textWith(shown);
}

function describeOmitted(sections: Section[]): string {
  if (sections.length === 0) return '';
  const titles = and(sections.map((it) => `"${it.title}"`));
  return paragraph(`The report also has ${titles}. To print it all here, give --verbose.`);
}

function describeCases(run: Run, colours: Colours, verbose: boolean): string[] {
  const { cases, conclusion } = run;
  const unexpected = describeUnexpected(cases, colours, verbose);
  if (verbose) return [...unexpected, ...describeExpected(cases, colours)];
  if (!conclusion) return [...unexpected, summariseExpected(cases, colours)];
  // A conclusion sums up its own cases. One that passes, such as a bisection's, may rest on failures.
  return statusOf(run) === 'pass' ? [] : unexpected;
}

/** Each text once, with the cases that have it. Those that most cases share come first. */
function remarksOf(cases: CaseRun[], textsOf: (run: CaseRun) => string[]): [string, string][] {
  return unique(cases.flatMap(textsOf))
    .map((text) => ({ text, having: cases.filter((it) => textsOf(it).includes(text)) }))
    .sort((a, b) => b.having.length - a.having.length)
    .map(({ text, having }) => [text, whose(having)]);
}

function firstOf(lines: string[], most: number): string[] {
  if (lines.length <= most) return lines;
  return [...lines.slice(0, most - 1), `To see ${lines.length - most + 1} more, give --verbose.`];
}

function describeWarnings({ cases }: Run, most: number): string {
  const lines = remarksOf(cases, (it) => it.header.warnings).map(
    ([text, whose]) => `Warning: ${whose}: ${text}`,
  );
  return firstOf(lines, most).map(paragraph).join('\n');
}

function whose(cases: CaseRun[]): string {
  const titles = unique(cases.map(caseTitle));
  return titles.length > 2 ? count(titles.length, 'case') : and(titles);
}

/** Each own build in full. With `--verbose`, also the releases, by where they came from. */
function describeBinaries({ cases }: Run, verbose: boolean): string {
  const binaries = groupBy(
    cases.flatMap((it) => it.header.binaries).filter((it) => verbose || it.source === 'binary'),
    (it) => it.sha256,
  ).map(([first]) => first);
  const lines = groupBy(binaries, (it) => it.source).flatMap((all) =>
    all[0].source === 'binary'
      ? all.map(
          (it) =>
            `${isBuild(it.version) ? capitalised(it.version) : `Own build for ${it.version}`}: ${it.path} (sha256 ${it.sha256.slice(0, 12)})`,
        )
      : `Binaries from ${SOURCES[all[0].source]}: ${unique(all.map((it) => it.version))
          .sort(compareVersions)
          .join(', ')}`,
  );
  const clients = cases.flatMap(({ header }) =>
    (header.clients ?? []).flatMap(({ name, binary }) =>
      verbose && binary && binary.source !== 'binary'
        ? `${name} ${binary.version} from ${SOURCES[binary.source]}`
        : [],
    ),
  );
  return [...lines, ...unique(clients)].map(paragraph).join('\n');
}

/** What `healthy` and a comparison do not cover. Many cases share each limit, so it is said once. */
function describeUnchecked({ cases }: Run, colours: Colours, most: number): string {
  const finished = cases.filter(
    (it) => it.result.outcome === 'healthy' || it.header.cluster.compare,
  );
  const lines = remarksOf(finished, (it) => it.result.unchecked).map(
    ([text, whose]) => `${text} (${whose})`,
  );
  return lines.length > 0 ? block('Not checked', firstOf(lines, most), colours.bold) : '';
}

/** The changes that comparisons met, and that upstream meant. They fail no case. */
function describeIntended({ cases }: Run, colours: Colours, most: number): string {
  const intended = cases
    .flatMap((it) => it.verdict.differences)
    .filter((it) => it.known?.isIntended);
  const lines = unique(intended.map((it) => it.summary));
  return lines.length > 0 ? block('Intended changes', firstOf(lines, most), colours.bold) : '';
}
