import type { VNode } from 'preact';
import type { CaseRun } from '../../../model/results.ts';
import { type Group, groupBy, unique } from '../../../util/lists.ts';
import { groupAlike } from '../../account.ts';
import { Expected, OutcomeBadge } from '../badges.tsx';
import { caseLink } from '../links.ts';
import { Table } from '../table.tsx';
import { mostTelling } from './contrast.ts';

const axesOf = (run: CaseRun) => run.header.grid?.axes ?? [];
const valuesOf = (run: CaseRun) => axesOf(run).map((it) => it.value);

/** The last axis runs across, and each combination of the others has a row. */
export function Grid({ cases }: { cases: Group<CaseRun> }): VNode {
  const name = cases[0].header.grid?.name ?? '';
  const axes = axesOf(cases[0]).map((it) => it.name);
  const across = (run: CaseRun) => valuesOf(run).at(-1) ?? '';
  const down = (run: CaseRun) => valuesOf(run).slice(0, -1);
  const columns = unique(cases.map(across));
  const head = [...axes.slice(0, -1), ...columns.map((it) => [<small>{axes.at(-1)}</small>, it])];
  return (
    <div class="grid">
      <h3>{name}</h3>
      <Table label={`Outcomes of ${name}`} head={head}>
        <tbody>
          {groupBy(cases, (it) => JSON.stringify(down(it))).map((row) => (
            <tr>
              {down(row[0]).map((it) => (
                <th scope="row">{it}</th>
              ))}
              {columns.map((column) => cell(row.filter((it) => across(it) === column)))}
            </tr>
          ))}
        </tbody>
      </Table>
    </div>
  );
}

function cell([first, ...others]: CaseRun[]) {
  if (!first) return <td class="quiet">not run</td>;
  const repeats: Group<CaseRun> = [first, ...others];
  const run = mostTelling(repeats);
  const { outcome, asExpected } = run.result;
  const alike = groupAlike(repeats).find((it) => it.includes(run)) ?? [];
  return (
    <td>
      <a href={caseLink(run)} title={run.result.name}>
        <OutcomeBadge outcome={outcome} />
      </a>{' '}
      {others.length > 0 && `${alike.length} of ${repeats.length} `}
      {!asExpected && <Expected met={false} />}
    </td>
  );
}
