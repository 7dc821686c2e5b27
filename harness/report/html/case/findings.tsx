import type { VNode } from 'preact';
import type { Bug } from '../../../model/bug.ts';
import type { LogLine } from '../../../model/evidence.ts';
import { describeFailure } from '../../../model/failure.ts';
import type { CaseRun } from '../../../model/results.ts';
import type { Finding } from '../../../model/verdict.ts';
import { shorten } from '../../../util/wording.ts';
import type { CaseProps } from '../attempt-index.ts';
import { IssueLink } from '../badges.tsx';
import { readLogLine } from '../client/log-line.ts';
import { Differences } from '../differences/differences.tsx';
import { caseLink } from '../links.ts';
import { List } from '../list.tsx';
import { uncountedFindings } from '../matches.ts';
import { withCode } from '../prose.tsx';
import { linesOfFailure } from './failure-lines.ts';
import { StepLink } from './step-link.tsx';

/** The rest of a long line, such as a stack trace, is one click away. */
const LONGEST_FIELDS = 240;

export function Findings({ run, indexed }: CaseProps): VNode {
  const { findings, unexplained, missedTriggers, differences } = run.verdict;
  return (
    <>
      {unexplained.length > 0 && (
        <section class="card finding broken">
          <h2>Failures that no known bug explains</h2>
          <List
            items={unexplained.map((it) => [
              <StepLink run={run} step={it.step} />,
              ': ',
              describeFailure(it),
              <Quoted run={run} lines={linesOfFailure(indexed.attempt, it)} />,
            ])}
          />
        </section>
      )}
      {missedTriggers.length > 0 && (
        <section class="card finding inconclusive">
          <h2>What had to happen, and did not</h2>
          <List items={missedTriggers.map((it) => [<code>{it.id}</code>, `: ${it.reason}`])} />
        </section>
      )}
      {differences.length > 0 && (
        <section class="card differences">
          <h2>How the cluster differs from the release before</h2>
          <Differences
            differences={differences}
            sides={{ old: 'The release before', new: 'The cluster' }}
          />
        </section>
      )}
      {findings.map((it) => (
        <FindingCard run={run} finding={it} />
      ))}
      {uncountedFindings(run.verdict).map((it) => (
        <FindingCard run={run} finding={it} isUncounted />
      ))}
    </>
  );
}

interface FindingProps {
  run: CaseRun;
  finding: Finding;
  isUncounted?: boolean;
}

function FindingCard({ run, finding, isUncounted }: FindingProps) {
  const { bug, kind, step, summary, facts, logs } = finding;
  return (
    <section class={`card finding ${kind === 'latent' ? 'latent' : 'reproduced'}`}>
      <h2>
        {withCode(bug.title)} <code class="id">{bug.id}</code>
      </h2>
      {isUncounted && (
        <p>
          <b>
            {run.verdict.outcome === 'error'
              ? 'The cluster had this damage. The case came to no verdict, so the damage may have lasted.'
              : 'The cluster had this damage on the way. The last checkpoint did not find it, so it does not count in the verdict.'}
          </b>
        </p>
      )}
      <div class="columns">
        <div>
          <h3>The evidence</h3>
          <p>
            <StepLink run={run} step={step} />: {summary}
          </p>
          <List items={facts} />
          <Quoted run={run} lines={logs} />
        </div>
        <About bug={bug} />
      </div>
    </section>
  );
}

function About({ bug }: { bug: Bug }) {
  const facts = Object.entries({
    Upstream: bug.issues?.map((url) => <IssueLink url={url} />),
    Affected: bug.affected && [withCode(bug.affected)],
    Fixed: bug.fixed && [bug.fixed],
    Workarounds: bug.workarounds?.length ? [<List items={bug.workarounds.map(withCode)} />] : [],
  }).flatMap(([term, values]) => (values && values.length > 0 ? [{ term, values }] : []));
  if (!bug.explanation && facts.length === 0) return null;
  return (
    <div>
      <h3>The bug</h3>
      {bug.explanation && <p>{withCode(bug.explanation)}</p>}
      <dl>
        {facts.map(({ term, values }) => (
          <>
            <dt>{term}</dt>
            {values.map((it) => (
              <dd>{it}</dd>
            ))}
          </>
        ))}
      </dl>
    </div>
  );
}

function Quoted({ run, lines }: { run: CaseRun; lines: LogLine[] }) {
  return lines.length > 0 ? <div class="log">{lines.map((it) => logLine(run, it))}</div> : null;
}

function logLine(run: CaseRun, { member, number, text }: LogLine) {
  const { level, lead, message, fields } = readLogLine(text);
  const place = `${member}:${number}`;
  return (
    <div class={level}>
      <a href={caseLink(run, { line: place })}>{place}</a>
      <span>
        {lead} <b>{message}</b> {shorten(fields, LONGEST_FIELDS)}
      </span>
    </div>
  );
}
