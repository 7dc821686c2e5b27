import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { SIGNATURES } from '../../../harness/checks/signatures/index.ts';
import { parseVersion } from '../../../harness/model/version.ts';
import { bugsPage } from '../../../scripts/bugs-page.ts';

describe('the known bugs', () => {
  it('are as docs/bugs.md has them: if not, run `npm run bugs`', async () => {
    const page = readFileSync(new URL('../../../docs/bugs.md', import.meta.url), 'utf8');
    expect(page).to.equal(await bugsPage());
  });

  it('name only releases as their fixes, since rehearsals go by way of those', () => {
    const fixes = SIGNATURES.flatMap(({ bug }) => bug.fixed?.split(', ') ?? []);
    expect(fixes).to.have.length.above(20);
    expect(fixes.map(parseVersion)).to.deep.equal(fixes);
  });
});
