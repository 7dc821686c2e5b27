import { describeFailure } from '../model/failure.ts';
import type { CaseRun, Run } from '../model/results.ts';
import { describeExpectation } from '../model/settings.ts';
import type { Finding } from '../model/verdict.ts';
import { count } from '../model/words.ts';

/** A case's name, which tells its repeats apart. */
export function runName({ result }: CaseRun): string {
  return result.repeat > 1 ? `${result.name} #${result.repeat}` : result.name;
}

export function mismatch({ result }: CaseRun): string {
  return `Expected: ${describeExpectation(result.expected)}. Outcome: ${result.outcome}.`;
}

/** Why a case got its verdict, in plain text, for readers that have no page to open. */
export function account({ verdict, header }: CaseRun): string[] {
  return [
    verdict.summary,
    ...verdict.findings.flatMap(findingLines),
    ...verdict.unexplained.map((it) => `Step ${it.step}: ${describeFailure(it)}`),
    ...verdict.missedTriggers.map((it) => `Missed ${it.id}: ${it.reason}`),
    `Run it again: ${header.rerun}`,
  ];
}

function findingLines({ bug, step, facts, logs }: Finding): string[] {
  const evidence = [...facts, ...logs.map((it) => `${it.member}:${it.number} ${it.text}`)];
  return [
    `${bug.id} at step ${step}: ${bug.title}`,
    ...[...evidence, ...(bug.issues ?? [])].map((line) => `  ${line}`),
  ];
}

export const INTERRUPTED = 'The run was interrupted: cases that had not started are missing.';

/** It names a reproduced bug, lest "as expected" be read as "healthy". */
export function headline({ cases }: Run): string {
  if (cases.length === 0) return 'No case was run';
  const noun = cases.some((it) => it.result.repeat > 1) ? 'case run' : 'case';
  const all = count(cases.length, noun);
  const unexpected = cases.filter((it) => !it.result.asExpected).length;
  if (unexpected > 0) return `${unexpected} of ${all} did not go as expected`;
  const reproduced = cases.filter((it) => it.result.outcome === 'reproduced').length;
  const bugs = reproduced > 0 ? `: ${reproduced} reproduced a known bug` : '';
  return `${cases.length > 1 ? 'All ' : ''}${all} went as expected${bugs}`;
}

export function unexpectedFirst(cases: CaseRun[]): CaseRun[] {
  return cases.toSorted((a, b) => Number(a.result.asExpected) - Number(b.result.asExpected));
}
