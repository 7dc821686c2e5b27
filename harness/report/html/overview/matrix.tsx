import type { VNode } from 'preact';
import type { CaseRun } from '../../../model/results.ts';
import { describeExpectation } from '../../../model/settings.ts';
import { compareVersions } from '../../../model/version.ts';
import { type Group, groupBy, unique } from '../../../util/lists.ts';
import { and, duration } from '../../../util/wording.ts';
import { groupAlike, unexpectedFirst } from '../../account.ts';
import { Expected, IssueLink, OUTCOME_WORDS, OutcomeBadge, Path } from '../badges.tsx';
import { caseId, caseLink } from '../links.ts';
import type { Palette } from '../palette.ts';
import { counterpartOf, mostTelling } from './contrast.ts';
import { Grid } from './grid.tsx';
import { Story } from './story.tsx';

interface Props {
  cases: Group<CaseRun>;
  palette: Palette;
}

/** A matrix's verdicts, and then its story: what broke, beside the path that does not. */
export function Matrix({ cases, palette, open }: Props & { open: boolean }): VNode {
  const { name, title, issue } = cases[0].header.matrix;
  const binaries = cases.flatMap((it) => it.header.binaries);
  const rebuilds = unique(
    binaries.filter((it) => ['go', 'conda'].includes(it.source)).map((it) => it.version),
  );
  const grids = groupBy(
    cases.filter((it) => it.header.grid),
    (it) => it.header.grid?.name,
  );
  // A grid's cells say enough, unless they are a surprise.
  const listed = cases.filter((it) => !it.header.grid || !it.result.asExpected);
  const names = new Set(unexpectedFirst(listed).map((it) => it.result.name));
  const repeats = groupBy(cases, (it) => it.result.name);
  const rows = [...names].flatMap((it) => repeats.filter(([run]) => run.result.name === it));
  return (
    <section class="card matrix">
      <h2>{title ?? name}</h2>
      <p class="line quiet">
        {title && <code>{name}</code>}
        {issue && <IssueLink url={issue} />}
      </p>
      <ul class="cases">
        {rows.map((it) => (
          <CaseRow repeats={it} cases={cases} palette={palette} />
        ))}
      </ul>
      {grids.map((it) => (
        <Grid cases={it} />
      ))}
      {rebuilds.length > 0 && (
        <small>Rebuilt, and not upstream's bytes: {and(rebuilds.sort(compareVersions))}.</small>
      )}
      <Story cases={cases} palette={palette} open={open} />
    </section>
  );
}

function CaseRow({ repeats, cases, palette }: Props & { repeats: Group<CaseRun> }) {
  const run = mostTelling(repeats);
  const { name, outcome, asExpected, expected, summary, seconds } = run.result;
  const { description } = run.header;
  const counterpart = counterpartOf(run, cases);
  const otherCauses = groupAlike(repeats)
    .filter((alike) => !alike.includes(run) && alike[0].result.outcome !== 'healthy')
    .map(([first]) => first);
  return (
    <li class={asExpected ? undefined : 'surprise'}>
      <div class="verdict">
        <OutcomeBadge outcome={outcome} /> <Expected met={asExpected} />
      </div>
      <div>
        <p class="line">
          <a class="name" href={caseLink(run)}>
            {name}
          </a>
          <Path run={run} palette={palette} />
          <span class="quiet">{duration(seconds * 1000)}</span>
          {counterpart && (
            <a class="beside" href={caseLink(run, { vs: caseId(counterpart) })}>
              Compare with {counterpart.result.name}
            </a>
          )}
        </p>
        {description && <p class="quiet">{description}</p>}
        {!asExpected && (
          <p>
            <b>Expected: {describeExpectation(expected)}.</b>
          </p>
        )}
        {(outcome !== 'healthy' ||
          !asExpected ||
          !description ||
          run.result.unchecked.length > 0) && <p>{summary}</p>}
        {otherCauses.map((it) => (
          <p>
            <a href={caseLink(it)}>Run {it.result.repeat}</a>: {it.result.summary}
          </p>
        ))}
        {repeats.length > 1 && <Rate repeats={repeats} />}
      </div>
    </li>
  );
}

function Rate({ repeats }: { repeats: CaseRun[] }) {
  const share = (runs: CaseRun[]) => `${runs.length} of ${repeats.length}`;
  const rates = groupBy(repeats, (it) => it.result.outcome).map(
    (runs) => `${OUTCOME_WORDS[runs[0].result.outcome].label} in ${share(runs)}`,
  );
  return (
    <p class="rate">
      <b>{rates.join('; ')}.</b> As expected in{' '}
      {share(repeats.filter((it) => it.result.asExpected))}.{' '}
      {repeats.map((run) => {
        const { outcome, repeat } = run.result;
        return (
          <a
            class={`badge ${outcome}`}
            href={caseLink(run)}
            aria-label={`Run ${repeat}: ${outcome}`}
          >
            {OUTCOME_WORDS[outcome].sign} {repeat}
          </a>
        );
      })}
    </p>
  );
}
