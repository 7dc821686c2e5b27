import type { VNode } from 'preact';
import type { CaseRun } from '../../../model/results.ts';
import { describeExpectation } from '../../../model/settings.ts';
import { unexpectedFirst } from '../../account.ts';
import { groupBy, type Group } from '../../group-by.ts';
import { duration, Expected, IssueLink, OUTCOME_WORDS, OutcomeBadge, Path } from '../badges.tsx';
import { caseId, caseLink } from '../links.ts';
import { paletteOf, type Palette } from '../palette.ts';
import { counterpartOf, differences, mostTelling } from './contrast.ts';
import { Grid } from './grid.tsx';

interface Props {
  cases: Group<CaseRun>;
  palette: Palette;
}

/** A matrix's verdicts, and then its story: what broke, beside the path that does not. */
export function Matrix({ cases, open }: { cases: Group<CaseRun>; open: boolean }): VNode {
  const { name, title, issue } = cases[0].header.matrix;
  const palette = paletteOf(cases);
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
      <Story cases={cases} palette={palette} open={open} />
    </section>
  );
}

function CaseRow({ repeats, cases, palette }: Props & { repeats: Group<CaseRun> }) {
  const run = mostTelling(repeats);
  const { name, outcome, asExpected, expected, summary, seconds } = run.result;
  const counterpart = counterpartOf(run, cases);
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
        <p>
          {!asExpected && <b>Expected: {describeExpectation(expected)}. </b>}
          {summary}
        </p>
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

function Story({ cases, palette, open }: Props & { open: boolean }) {
  const run = mostTelling(cases);
  const counterpart = counterpartOf(run, cases);
  const changes = counterpart ? differences(run.header, counterpart.header) : [];
  const timeline = (it: CaseRun, remark: string) => (
    <>
      <h3 class="line">
        <a href={caseLink(it)}>{it.result.name}</a>
        <OutcomeBadge outcome={it.result.outcome} />
        <Path run={it} palette={palette} />
      </h3>
      <p>{remark}</p>
      <div data-timeline-of={caseId(it)} />
    </>
  );
  return (
    <details class="story" open={open}>
      <summary>
        {counterpart ? 'What went wrong, and how a healthy path differs' : 'Timeline'}
      </summary>
      {timeline(run, run.result.summary)}
      {counterpart &&
        timeline(
          counterpart,
          changes.length > 0
            ? `The difference: it ${changes.join(', and ')}.`
            : 'It has the same versions, cluster settings and phases.',
        )}
    </details>
  );
}
