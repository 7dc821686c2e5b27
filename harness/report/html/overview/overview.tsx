import type { VNode } from 'preact';
import type { Conclusion, Run } from '../../../model/results.ts';
import { OUTCOMES } from '../../../model/verdict.ts';
import { groupBy } from '../../../util/lists.ts';
import { caseTitle } from '../../account.ts';
import { headline, INTERRUPTED, isGood } from '../../headline.ts';
import { Expected, OUTCOME_WORDS, OutcomeBadge } from '../badges.tsx';
import { caseLink } from '../links.ts';
import { List } from '../list.tsx';
import type { Palette } from '../palette.ts';
import { Matrix } from './matrix.tsx';

interface Props {
  run: Run;
  paletteOf: (matrix: string) => Palette;
}

/** The page that opens first. It needs no script, but for its timelines. */
export function Overview({ run, paletteOf }: Props): VNode {
  const matrices = groupBy(run.cases, (it) => it.result.matrix)
    .map((cases) => ({ cases, met: cases.every((it) => it.result.asExpected) }))
    .sort((a, b) => Number(a.met) - Number(b.met));
  return (
    <div id="overview">
      <Banner good={isGood(run)} text={headline(run)} />
      {run.interrupted && <p class="notice">{INTERRUPTED}</p>}
      {run.conclusion && <Reasons {...run.conclusion} />}
      <Tally run={run} />
      {matrices[1]?.met === false && <Surprises run={run} />}
      {matrices.map(({ cases }, index) => (
        <Matrix cases={cases} palette={paletteOf(cases[0].result.matrix)} open={index === 0} />
      ))}
    </div>
  );
}

function Banner({ good, text }: { good: boolean; text: string }) {
  return (
    <h1 class={good ? 'banner good' : 'banner bad'} tabIndex={-1}>
      <span aria-hidden="true">{good ? '✓' : '✕'}</span> {text}
    </h1>
  );
}

function Reasons({ sections }: Conclusion) {
  if (sections.length === 0) return null;
  return (
    <section class="card conclusion">
      {sections.map(({ title, lines }) => (
        <>
          <h2>{title}</h2>
          <List items={lines} />
        </>
      ))}
    </section>
  );
}

/** For when they are in several matrices, and so cannot all be at the top. */
function Surprises({ run }: { run: Run }) {
  const surprises = run.cases.filter((it) => !it.result.asExpected);
  return (
    <p class="line surprises">
      <Expected met={false} />
      {groupBy(surprises, caseTitle).map(([it]) => (
        <a href={caseLink(it)}>{caseTitle(it)}</a>
      ))}
    </p>
  );
}

/** Counts each outcome, and says what it means to someone who has never seen the tool. */
function Tally({ run }: { run: Run }) {
  const counts = OUTCOMES.map((outcome) => ({
    outcome,
    count: run.cases.filter((it) => it.result.outcome === outcome).length,
  }));
  return (
    <ul class="tally">
      {counts
        .filter((it) => it.count > 0)
        .map(({ outcome, count }) => (
          <li>
            <b>{count}</b> <OutcomeBadge outcome={outcome} />
            <small>{OUTCOME_WORDS[outcome].meaning}</small>
          </li>
        ))}
    </ul>
  );
}
