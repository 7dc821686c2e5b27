import { basename } from 'node:path';
import { isWarning } from '../../etcd/log-lines.ts';
import { describeRate, type Find } from '../../model/exploration.ts';
import { describeFailure } from '../../model/failure.ts';
import { type CaseRecord, eventsOf, lastAttempt, stepsOf } from '../../model/record.ts';
import type { CaseRun } from '../../model/results.ts';
import { whyFlagIsRefused } from '../../model/steps/reserved-flags.ts';
import { fenced, markdownText } from '../../report/markdown.ts';
import { unique } from '../../util/lists.ts';
import { shorten } from '../../util/wording.ts';

const MOST_FAILURES = 5;
const LOG_LINES_A_MEMBER = 5;
const LONGEST_LINE = 400;

/** A new failure, as the text of an issue for etcd's maintainers. */
export function writeUp(find: Find, run: CaseRun, record: CaseRecord, matrix: string): string {
  const { header, verdict } = run;
  const failures = verdict.unexplained.slice(0, MOST_FAILURES);
  const steps = stepsOf(header).slice(0, failures[0]?.step);
  const { size, tls } = header.cluster;
  const attempt = record.tries[verdict.attempt - 1] ?? lastAttempt(record);
  const { logs } = attempt;
  const flags = eventsOf(attempt, 'member-started').flatMap((it) => it.command.slice(1));
  // The others are names, addresses and files.
  const settings = unique(flags).filter(
    (it) => !whyFlagIsRefused(it.replace(/^--|=.*/g, ''), null),
  );
  const blamed = unique(failures.flatMap((it) => it.member ?? []));
  const quoted = (blamed.length > 0 ? blamed : Object.keys(logs)).flatMap((member) =>
    (logs[member] ?? [])
      .filter(isWarning)
      .slice(-LOG_LINES_A_MEMBER)
      .map((line) => `${member}: ${shorten(line, LONGEST_LINE)}`),
  );
  const file = basename(find.matrix);
  const blocks = [
    `# ${markdownText(shorten(find.summary, 150))}`,
    '## Versions',
    header.binaries
      .map((it) => `- ${it.version} (source: ${it.source}, sha256 ${it.sha256.slice(0, 12)})`)
      .join('\n'),
    '## Steps',
    markdownText(
      `The cluster has size ${size}${tls ? ' and TLS' : ''}, on one host. Flags: ${settings.join(' ') || 'none'}.`,
    ),
    steps.map((it) => `${it.number}. ${markdownText(it.title)}`).join('\n'),
    '## Expected',
    'Every step succeeds, the members agree, and every acknowledged write is kept.',
    '## Seen',
    fenced(failures.map((it) => `Step ${it.step}: ${describeFailure(it)}`).join('\n')),
    `It failed in ${describeRate(find)}.`,
    '## Log lines',
    quoted.length > 0 ? fenced(quoted.join('\n')) : 'No warning or error was logged.',
    '## To reproduce it',
    `With etcd-upgrade-repro, save this as \`${file}\`, and run \`etcd-repro run ${file}\`:`,
    fenced(matrix.trimEnd(), 'yaml'),
  ];
  return `${blocks.join('\n\n')}\n`;
}
