import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { judgeToKeep } from '../../checks/judge.ts';
import type { Fault } from '../../model/failure.ts';
import { describeFault } from '../../model/fault.ts';
import {
  type CaseChange,
  type CaseRun,
  type CaseTotals,
  type Conclusion,
  failsUnexpectedly,
} from '../../model/results.ts';
import { type Line, linkToCase, type SectionDraft } from '../../model/section.ts';
import { createConclusion } from '../../model/status.ts';
import { readRecord } from '../../records/reader.ts';
import { caseTitle } from '../../report/account.ts';
import { ReproError } from '../../util/errors.ts';
import { groupBy, unique } from '../../util/lists.ts';
import { and, count, describeTime } from '../../util/wording.ts';
import type { JudgedCase } from './changes.ts';
import { isInside, readSources } from './sources.ts';

const TITLES: Record<CaseChange['kind'], string> = {
  worse: 'Worse',
  gone: 'In the baseline, and not in this run',
  unknown: 'No verdict, so it may be worse',
  better: 'Better',
  rate: 'The same faults, at another rate',
  new: 'New, or with no verdict in the baseline',
  versions: 'The same outcome, on other releases',
  binaries: 'The same outcome and releases, with other binaries',
};

const HARMS: Record<Fault['severity'], string> = {
  latent: 'leaves latent damage',
  service: 'stops service',
  data: 'harms data',
};

export interface Baseline {
  /** The name of its folder. */
  name: string;
  cases: JudgedCase[];
}

/** An earlier run's cases. They are judged again, so that both runs go by the same signatures. */
export async function readBaseline(baseline: string, runs: string[]): Promise<Baseline> {
  const { records } = await readSources([baseline]);
  if (records.length === 0)
    throw new ReproError(`${baseline}: this baseline has no case to compare with`);
  const own = realpathSync(baseline);
  const nested = runs.find((run) => {
    const other = realpathSync(run);
    return other !== own && (isInside(own, other) || isInside(other, own));
  });
  if (nested !== undefined) {
    throw new ReproError(
      `${nested} and the baseline ${baseline} overlap, so some cases would count on both sides. Name each run's own folder.`,
    );
  }
  const cases: JudgedCase[] = [];
  for (const { file, header } of records)
    cases.push({ header, verdict: judgeToKeep(await readRecord(file)) });
  return { name: basename(own), cases };
}

/** The comparison passes only if every case of the baseline is known to be no worse. */
export function concludeFrom(
  changes: CaseChange[],
  cases: CaseRun[],
  baseline: Baseline,
): Conclusion {
  const named = (kind: CaseChange['kind']): CaseChange[] =>
    changes.filter((it) => it.kind === kind);
  const worse = new Set(named('worse').map(titleOf));
  const stillFailing = groupBy(
    cases.filter((it) => failsUnexpectedly(it) && !worse.has(titleOf(it.result))),
    caseTitle,
  ).map(([it]) => [
    linkToCase(it.result, caseTitle(it)),
    `: ${it.result.outcome}. ${it.result.summary}`,
  ]);
  const tally = (number: number, one: string, many = one): string[] =>
    number > 0 ? [`${count(number, 'case')} ${number === 1 ? one : many}`] : [];

  const bad = [
    ...tally(worse.size, 'got worse'),
    ...tally(named('gone').length, 'is gone', 'are gone'),
    ...tally(named('unknown').length, 'has no verdict', 'have no verdict'),
  ];
  const rest = [
    ...tally(stillFailing.length, 'still fails', 'still fail'),
    ...tally(named('better').length, 'got better'),
    ...tally(named('rate').length, 'changed its rate', 'changed their rate'),
    ...tally(named('new').length, 'is new', 'are new'),
    ...tally(changes.filter(keepsOutcome).length, 'ran other binaries to the same outcome'),
  ];
  const sectionsOf = (some: CaseChange[]): SectionDraft[] =>
    groupBy(some, (it) => it.kind).map((alike) => ({
      title: TITLES[alike[0].kind],
      lines: alike.flatMap(describeChange),
    }));
  const sections = [
    { title: 'The baseline', lines: [describeBaseline(baseline)] },
    ...sectionsOf(changes.filter((it) => !keepsOutcome(it))),
    { title: 'Still failing, and not expected to', lines: stillFailing },
    ...sectionsOf(changes.filter(keepsOutcome)),
  ];
  const status = bad.length > 0 ? 'fail' : 'pass';
  // A case that got worse is an answer, whatever error another case ended in.
  const hasNoAnswer = worse.size === 0 && cases.some((it) => it.result.outcome === 'error');
  return createConclusion({
    headline: `Since the baseline, ${and(bad) || 'no case got worse'}.${rest.length > 0 ? ` ${and(rest)}.` : ''}`,
    status: hasNoAnswer ? 'error' : status,
    sections,
  });
}

function describeBaseline({ name, cases }: Baseline): string {
  const [began = ''] = cases.map((it) => it.header.startedAt).sort();
  return `It is the run in ${name}, which began on ${describeTime(began)} and has ${count(cases.length, 'case run')}.`;
}

function keepsOutcome({ kind }: CaseChange): boolean {
  return kind === 'versions' || kind === 'binaries';
}

function titleOf({ matrix, name }: Pick<CaseChange, 'matrix' | 'name'>): string {
  return `${matrix}/${name}`;
}

function describeChange(change: CaseChange): Line[] {
  const { kind, before, after, faults = [] } = change;
  const outcomes = [
    before && !keepsOutcome(change) && `was ${describeOutcome(before)}`,
    after && `is ${describeOutcome(after)}`,
  ];
  const summary = after && (kind === 'worse' || kind === 'unknown') ? [after.summary] : [];
  const isOnlySurprise = kind === 'worse' && before !== null && after?.outcome === before.outcome;
  const reasons =
    faults.length > 0
      ? faults.map((it) => `${whyWorse(it, before)}: ${describeFault(it)}`)
      : [
          ...(isOnlySurprise ? ['The baseline expected this outcome, and this run does not.'] : []),
          ...summary,
        ];
  const details = [
    ...reasons.flatMap((it) => it.split('\n')),
    ...(before && after ? describeBinaries(before, after) : []),
  ];
  return [
    [linkToCase(change, titleOf(change)), `: ${outcomes.filter(Boolean).join(', and ')}.`],
    ...details.map((it) => `  ${it}`),
  ];
}

/** A bug that the baseline has too is worse if it does more harm, or has spread to other binaries. */
function whyWorse({ code, severity }: Fault, before: CaseTotals | null): string {
  if (!before?.signatures.includes(code)) return 'New or worse';
  return `The bug now ${HARMS[severity]} where it did not before`;
}

function describeOutcome({ outcome, signatures, runs, failed }: CaseTotals): string {
  const remarks = [...signatures, ...(runs > 1 ? [`${failed} of ${runs} runs failed`] : [])];
  return remarks.length > 0 ? `${outcome} (${remarks.join(', ')})` : outcome;
}

function describeBinaries(before: CaseTotals, after: CaseTotals): string[] {
  const releasesOf = ({ versions, binaries }: CaseTotals): string => {
    const others = unique(binaries.map((it) => it.version)).filter((it) => !versions.includes(it));
    return [versions.join(' → '), ...others].join(', with ');
  };
  const buildsOf = ({ binaries }: CaseTotals, version: string): string =>
    and(
      binaries
        .filter((it) => it.version === version)
        .map(
          (it) => `${it.sha256.slice(0, 12)} (${it.source === 'binary' ? 'own build' : it.source})`,
        ),
    );
  const line = (what: string, then: string, now: string): string[] =>
    then && now && then !== now ? [`${what}: was ${then}, and is ${now}.`] : [];
  return [
    ...line('Releases', releasesOf(before), releasesOf(after)),
    ...unique(after.binaries.map((it) => it.version)).flatMap((it) =>
      line(`The binary of ${it}`, buildsOf(before, it), buildsOf(after, it)),
    ),
  ];
}
