import { BUNDLED, pathFromHere } from '../matrix/files.ts';
import { type Case, versionsOf } from '../model/case.ts';
import { describeExpectation } from '../model/settings.ts';
import { plain, table } from '../report/terminal.ts';
import { checkOptions, type Selection } from '../runner/options.ts';
import { groupBy } from '../util/lists.ts';
import { loadCases } from './load.ts';

export interface ListedCase {
  matrix: string;
  /** From the current folder if it lies below it, so that it holds in another checkout too. */
  file: string;
  name: string;
}

/** With no matrix named, the bundled ones. */
export async function list(
  matrices: string[],
  selection: Selection = {},
): Promise<{ cases: ListedCase[]; text: string }> {
  checkOptions(selection);
  const cases = await loadCases(matrices.length > 0 ? matrices : [BUNDLED], selection);
  return {
    cases: cases.map(({ matrix, name }) => ({
      matrix: matrix.name,
      file: pathFromHere(matrix.file),
      name,
    })),
    text: describe(cases),
  };
}

function describe(cases: Case[]): string {
  const blocks = groupBy(cases, (it) => it.matrix.name).map((own) => {
    const { name, title } = own[0].matrix;
    const rows = own.map((it) =>
      [`  ${it.name}`, versionsOf(it).join(' → '), describeExpectation(it.expect)].map(plain),
    );
    return `${plain(title ? `${name}: ${title}` : name)}\n${table(rows)}`;
  });
  return blocks.join('\n\n');
}
