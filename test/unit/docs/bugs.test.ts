import { expect } from 'chai';
import { SIGNATURES } from '../../../harness/checks/signatures/index.ts';
import { tableRowsOf } from '../../support/doc-tables.ts';

describe('docs/bugs.md', () => {
  it('has a row for each signature, in order, that says what the signature says', () => {
    const rows = SIGNATURES.map(({ bug }) => {
      const [link] = bug.issues ?? [];
      return [
        `\`${bug.id}\``,
        link ? `${bug.title} ([${link.split('/').at(-1)}](${link}))` : bug.title,
        bug.affected,
        bug.fixed ?? 'No fix',
        bug.workarounds.join(' '),
        `\`etcd-repro ${bug.matrix}\``,
      ];
    });
    expect(tableRowsOf('bugs.md')).to.deep.equal(rows);
  });
});
