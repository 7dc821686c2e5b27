import type { VNode } from 'preact';
import type { CaseRun } from '../../../model/results.ts';
import type { Group } from '../../../util/lists.ts';
import { OutcomeBadge, Path } from '../badges.tsx';
import { caseId, caseLink } from '../links.ts';
import type { Palette } from '../palette.ts';
import { counterpartOf, differences, mostTelling } from './contrast.ts';

interface Props {
  cases: Group<CaseRun>;
  palette: Palette;
  open: boolean;
}

/** What broke in a matrix, above the path that does not. The script fills in the timelines. */
export function Story({ cases, palette, open }: Props): VNode {
  const run = mostTelling(cases);
  const counterpart = counterpartOf(run, cases);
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
      {run.verdict.findings.map(({ bug }) => (
        <p class="about">
          {bug.explanation ?? bug.title} {bug.fixed && <b>Fixed: {bug.fixed}</b>}
        </p>
      ))}
      {timeline(run, run.result.summary)}
      {counterpart && timeline(counterpart, contrast(run, counterpart))}
    </details>
  );
}

function contrast(run: CaseRun, healthy: CaseRun): string {
  const changes = differences(run.header, healthy.header);
  return changes.length > 0
    ? `The difference: it ${changes.join('; it ')}.`
    : 'It has the same releases and cluster settings, and the same kinds of phase.';
}
