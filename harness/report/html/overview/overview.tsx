import type { VNode } from 'preact';
import { groupBy } from '../../../model/lists.ts';
import type { CaseRun, Conclusion, Run } from '../../../model/results.ts';
import { OUTCOMES } from '../../../model/verdict.ts';
import { headline, INTERRUPTED } from '../../account.ts';
import { Expected, OUTCOME_WORDS, OutcomeBadge } from '../badges.tsx';
import { caseLink } from '../links.ts';
import type { Palette } from '../palette.ts';
import { Matrix } from './matrix.tsx';

const titleOf = ({ result }: CaseRun) => `${result.matrix} / ${result.name}`;

/** The page that opens first. It needs no script, but for its timelines. */
interface Props {
  run: Run;
  paletteOf: (matrix: string) => Palette;
}

export function Overview({ run, paletteOf }: Props): VNode {
  const matrices = groupBy(run.cases, (it) => it.result.matrix)
    .map((cases) => ({ cases, met: cases.every((it) => it.result.asExpected) }))
    .sort((a, b) => Number(a.met) - Number(b.met));
  return (
    <div id="overview">
      {run.conclusion ? <Answer {...run.conclusion} /> : <Headline run={run} />}
      {run.interrupted && <p class="notice">{INTERRUPTED}</p>}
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

function Headline({ run }: { run: Run }) {
  const good = !run.interrupted && run.cases.every((it) => it.result.asExpected);
  return <Banner good={good} text={headline(run)} />;
}

function Answer({ headline, good, sections }: Conclusion) {
  return (
    <>
      <Banner good={good} text={headline} />
      {sections.length > 0 && (
        <section class="card conclusion">
          {sections.map(({ title, lines }) => (
            <>
              <h2>{title}</h2>
              <ul>
                {lines.map((it) => (
                  <li>{it}</li>
                ))}
              </ul>
            </>
          ))}
        </section>
      )}
    </>
  );
}

/** For when they are in several matrices, and so cannot all be at the top. */
function Surprises({ run }: { run: Run }) {
  const surprises = run.cases.filter((it) => !it.result.asExpected);
  return (
    <p class="line surprises">
      <Expected met={false} />
      {groupBy(surprises, titleOf).map(([it]) => (
        <a href={caseLink(it)}>{titleOf(it)}</a>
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
