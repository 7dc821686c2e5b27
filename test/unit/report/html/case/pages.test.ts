import { expect } from 'chai';
import { CasePages } from '../../../../../harness/report/html/case/pages.tsx';
import { caseRun, htmlOf, runOf } from '../../../../support/reported-runs.ts';

describe("the cases' pages", () => {
  async function drawnAhead(...names) {
    const cases = names.map((it) => caseRun(`learner-promotion/${it}`));
    const pages = new CasePages(cases.map((it) => it.header));
    const loaded = [];
    // In the order in which they might finish.
    for (const run of cases.toReversed()) {
      const record = await run.load();
      await pages.draw(run, record);
      run.load = async () => (loaded.push(run.result.name), record);
    }
    return { cases, pages, loaded };
  }

  it('need no record again once drawn, and make the same report', async () => {
    const { cases, pages, loaded } = await drawnAhead('affected', 'fixed');
    const page = await htmlOf(runOf(...cases), pages);
    expect(loaded).to.be.empty;
    expect(page).to.equal(await htmlOf(runOf(...cases)));
  });

  it('are drawn again, smaller, if far more cases came than were expected', async () => {
    const { cases, pages, loaded } = await drawnAhead('affected');
    const [few, many] = [await pages.pageOf(cases[0], 1), await pages.pageOf(cases[0], 1000)];
    expect(loaded).to.deep.equal(['affected']);
    expect(many.length).to.be.below(few.length);
  });
});
