// What a write-up says of a run that failed: its steps, its failures, its flags and its log lines.
import { basename } from 'node:path';
import { type Case, withVersions } from '../../model/case.ts';
import { describeFailure, type Failure } from '../../model/failure.ts';
import {
  type Attempt,
  type CaseRecord,
  eventsOf,
  lastAttempt,
  stepsOf,
} from '../../model/record.ts';
import type { CaseRun } from '../../model/results.ts';
import { whyFlagIsRefused } from '../../model/steps/reserved-flags.ts';
import type { Version } from '../../model/version.ts';
import { planCase } from '../../plan/planner.ts';
import { binaryFlagsIn } from '../../report/export-command.ts';
import { linesOfFailure } from '../../report/html/case/failure-lines.ts';
import { fenced } from '../../report/markdown.ts';
import { isSeenByScript } from '../../shell/unseen.ts';
import { withCounts } from '../../shell/words.ts';
import { unique } from '../../util/lists.ts';
import { and, count, shorten } from '../../util/wording.ts';
import { scriptFor } from '../export/export.ts';
import { describeBinaries, prose, type WriteUp } from './form.ts';

const MOST_FAILURES = 5;
const LONGEST_LINE = 600;
/** So much of the log follows a member's fatal line, for the top of its stack trace. */
const TRACE_LINES = 12;

export interface Failed {
  run: CaseRun;
  record: CaseRecord;
  /** The case that ran, or why no script can be made of it. */
  scenario: Case | { obstacle: string };
  /** The text of its matrix, for a reader who gets no script. */
  matrix?: { file: string; text: string };
  /** With no matrix, the command that shows the failure, if it is not the run's own. */
  command?: string;
}

/** Those that no known bug explains come first. */
export function failuresOf({ verdict }: CaseRun): Failure[] {
  return [...verdict.unexplained, ...verdict.findings.flatMap((it) => it.explains)];
}

export function describeFailed(failed: Failed): Omit<WriteUp, 'title' | 'remarks'> {
  const { header, verdict } = failed.run;
  const failures = failuresOf(failed.run).slice(0, MOST_FAILURES);
  const attempt = failed.record.tries[verdict.attempt - 1] ?? lastAttempt(failed.record);
  const steps = stepsOf(header).slice(0, failures[0]?.step);
  const { size, tls } = header.cluster;
  return {
    happened: [fenced(failures.map((it) => `Step ${it.step}: ${describeFailure(it)}`).join('\n'))],
    expected: ['Every step succeeds, the members agree, and every acknowledged write is kept.'],
    reproduction: [
      `The cluster has ${count(size, 'member')} on one host${tls ? ', with TLS' : ''}. To settle is to wait until every member has caught up with one leader.`,
      fenced(steps.map((it) => `${it.number}. ${withCounts(it.title)}`).join('\n')),
      ...howToRun(failed, failures),
    ],
    versions: describeBinaries(header.binaries),
    flags: flagsIn(attempt),
    logs: unique(failures.flatMap((it) => linesOf(attempt, it))),
  };
}

function flagsIn(attempt: Attempt): string[] {
  const starts = eventsOf(attempt, 'member-started').map(({ version, command }) => {
    // The others are names, addresses and files.
    const flags = command
      .slice(1)
      .filter((it) => !whyFlagIsRefused(it.replace(/^--|=.*/g, ''), null));
    return `${version}: ${flags.join(' ') || 'only names, addresses and folders'}`;
  });
  return unique(starts);
}

function linesOf(attempt: Attempt, failure: Failure): string[] {
  return linesOfFailure(attempt, failure).flatMap(({ member, number }) =>
    (attempt.logs[member] ?? [])
      .slice(number - 1, number + (failure.kind === 'exit' ? TRACE_LINES : 0))
      .map((it) => `${member}: ${shorten(it, LONGEST_LINE)}`),
  );
}

function howToRun({ run, scenario, matrix, command }: Failed, failures: Failure[]): string[] {
  const script = 'obstacle' in scenario ? scenario : scriptOf(scenario, run, failures);
  if ('text' in script) {
    return [
      "This script takes the steps, and exits 1 if the failure shows. Its first lines say what it needs. It was generated from the steps, and keeps to etcd's default timing; the runs that are counted below were made by etcd-upgrade-repro.",
      `<details><summary>repro.sh</summary>\n\n${fenced(script.text.trimEnd(), 'bash')}\n\n</details>`,
    ];
  }
  const lead = prose(`There is no script, since ${script.obstacle}. With etcd-upgrade-repro,`);
  if (!matrix) return [`${lead} run:`, fenced(command ?? run.header.rerun, 'sh')];
  const file = basename(matrix.file);
  const flags = binaryFlagsIn(run.header.rerun)
    .map((it) => ` --binary ${it.replace(/=.*/s, '=PATH')}`)
    .join('');
  return [
    `${lead} save this as \`${file}\`, and run \`etcd-repro run ${file}${flags}\`:`,
    fenced(matrix.text.trimEnd(), 'yaml'),
  ];
}

/** A build's folder is named like a release: `the candidate (3.6.18)` is in `3.6.18-candidate`. */
function folderOf(version: Version): Version {
  return version.replace(/^the (.*) \((.*)\)$/, (_, role: string, release: string) =>
    [release, ...role.split(' ')].join('-'),
  );
}

function scriptOf(
  written: Case,
  { header }: CaseRun,
  failures: Failure[],
): ReturnType<typeof scriptFor> {
  if (!failures.some(isSeenByScript))
    return { obstacle: 'none of its checks would see this failure' };
  // The script would see this failure, so it can also say that the failure did not come.
  const scenario: Case = { ...withVersions(written, folderOf), expect: 'healthy' };
  return scriptFor({ scenario, plan: planCase(scenario, header.seed) });
}

/** What a control run came to, as a sentence that begins with what it was. */
export function describeControl(what: string, { result }: CaseRun): string {
  if (result.outcome === 'healthy') return `As a control, ${what} passed every check.`;
  const verb = ['error', 'inconclusive'].includes(result.outcome) ? 'gave no result' : 'failed too';
  return `As a control, ${what} ${verb}: ${result.summary}`;
}

export function describeReleasesTried(versions: Version[]): string {
  return `No release was tried but ${and(unique(versions))}.`;
}

export const CUT_SHORT =
  'The search for the smallest steps was cut short, so some of these may not be needed.';
