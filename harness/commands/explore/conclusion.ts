import { basename } from 'node:path';
import { describeRate, type Exploration, type Find, isAlarming } from '../../model/exploration.ts';
import type { Conclusion } from '../../model/results.ts';
import { type Line, linkToFile, type SectionDraft } from '../../model/section.ts';
import { createConclusion } from '../../model/status.ts';
import { DIMENSIONS } from '../../search/dimensions.ts';
import { groupBy } from '../../util/lists.ts';
import { and, count } from '../../util/wording.ts';

export function conclude(exploration: Exploration): Conclusion {
  const { found, intermittent, procedures, followUps, covered, errors, notTried } = exploration;
  const finds = [...found, ...intermittent];
  const tally = (counts: Record<string, number>): string =>
    Object.entries(counts)
      .map(([value, times]) => `${value} (${times})`)
      .join('; ');
  const undrawn = Object.entries(DIMENSIONS).flatMap(([name, { values }]) => {
    const rest = values.map(([value]) => value).filter((it) => !covered[name]?.[it]);
    return rest.length > 0 && procedures > 0 ? `${name}: ${rest.join('; ')}` : [];
  });
  const sections: SectionDraft[] = [
    {
      title: 'New failures',
      isReason: true,
      lines: finds.filter((it) => !it.known).flatMap(describeFind),
    },
    {
      title: 'Known bugs',
      isReason: true,
      lines: finds.filter((it) => it.known).flatMap(describeFind),
    },
    {
      title: 'Errors, which say nothing about etcd',
      isReason: true,
      lines: groupBy(errors, String).map((all) => `${all[0]} (${count(all.length, 'run')})`),
    },
    { title: 'Not tried', topic: 'unchecked', isReason: true, lines: [...notTried, ...undrawn] },
    {
      title: `Tried: ${count(procedures, 'distinct procedure')}, ${followUps} of them following up on an earlier one`,
      lines: Object.entries(covered).map(([name, counts]) => `${name}: ${tally(counts)}`),
    },
  ];
  const isIncomplete = errors.length > 0 || procedures === 0;
  return createConclusion({
    headline: headlineOf(exploration),
    status: finds.some(isAlarming) ? 'fail' : isIncomplete ? 'error' : 'pass',
    sections,
  });
}

function describeFind(find: Find): Line[] {
  const { signatures, known, summary, seenAfterSeconds, harmsData, matrix, writeUp } = find;
  const again =
    find.rate.runs > 0 ? `It failed again in ${describeRate(find)}.` : 'It was not run again.';
  const harm = harmsData ? ' Data was lost or served wrongly, or members diverged.' : '';
  return [
    known ? `${and(signatures)}: ${summary}` : summary,
    `  Seen after ${seenAfterSeconds} s. ${again}${harm}`,
    ...(find.control ? [`  ${describeControl(find.control)}`] : []),
    ...[matrix, writeUp].flatMap((file) =>
      file ? [['  ', linkToFile(`found/${basename(file)}`, file)]] : [],
    ),
  ];
}

function describeControl({ releases, fails }: NonNullable<Find['control']>): string {
  const release = `the release ${and(releases)}`;
  if (fails === null)
    return `Its control gave no result, so it is not known whether ${release} has it.`;
  return fails
    ? `It shows with ${release} too.`
    : `It is the build's own: it does not show with ${release}.`;
}

function headlineOf(exploration: Exploration): string {
  const { found, intermittent, procedures, errors, seconds, paths, seeds } = exploration;
  if (procedures === 0) {
    const cause = errors.length > 0 ? `: ${count(errors.length, 'run')} ended in an error` : '';
    return `Nothing was searched, since no procedure could be run${cause}.`;
  }
  const finds = [...found, ...intermittent];
  const known = finds.filter((it) => it.known).length;
  const what = [
    ...(finds.length > known ? [count(finds.length - known, 'new failure')] : []),
    ...(known > 0 ? [count(known, 'known bug')] : []),
  ];
  const own = finds.filter((it) => it.control?.fails === false).length;
  const where = and(paths.map((it) => it.join(' → ')));
  const effort = `${count(procedures, 'procedure')} on ${where} (${seconds} s${seeds.length > 1 ? `, ${seeds.length} seeds` : ''})`;
  return [
    `Found ${and(what) || 'no failure'} in ${effort}.`,
    ...(own > 0 ? [`Your build causes ${own} of them, which its release does not have.`] : []),
    ...(finds.length > 0 && finds.every((it) => it.isInherited)
      ? ['The releases have each of them without the candidate.']
      : []),
    ...(intermittent.length > 0
      ? [
          `Of these, ${intermittent.length} ${intermittent.length === 1 ? 'is' : 'are'} not confirmed.`,
        ]
      : []),
    ...(errors.length > 0 ? [`${count(errors.length, 'more run')} ended in an error.`] : []),
  ].join(' ');
}
