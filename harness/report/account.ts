import type { CaseRun, Run } from '../model/results.ts';
import { describeExpectation } from '../model/settings.ts';
import type { Finding } from '../model/verdict.ts';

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
    ...verdict.unexplained.map((it) => `Step ${it.step}, ${it.during}: ${it.text}`),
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

export function headline({ cases }: Run): string {
  const unexpected = cases.filter((it) => !it.result.asExpected).length;
  if (cases.length === 0) return 'No case was run';
  if (cases.length === 1) return `The case did ${unexpected ? 'not ' : ''}go as expected`;
  return unexpected
    ? `${unexpected} of ${cases.length} cases did not go as expected`
    : `All ${cases.length} cases went as expected`;
}

export function unexpectedFirst(cases: CaseRun[]): CaseRun[] {
  return cases.toSorted((a, b) => Number(a.result.asExpected) - Number(b.result.asExpected));
}
