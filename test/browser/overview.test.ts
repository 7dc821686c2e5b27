import { stat } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { useBrowser } from '../support/browser.ts';
import { caseRun, hostileRun, MARKUP, runOf, withHeader } from '../support/reported-runs.ts';

describe("the report's first page", () => {
  const open = useBrowser();
  const [affected, fixed] = ['affected', 'fixed'].map((it) => caseRun(`learner-promotion/${it}`));
  const learner = runOf(affected, fixed);

  it('tells a reproduced bug from a healthy case and from a surprise, which comes first', async () => {
    const surprise = caseRun('zombie-members/affected', withHeader({ expect: 'healthy' }));
    const page = await open(runOf(affected, fixed, surprise));
    const verdicts = await page.locator('.cases .verdict').allTextContents();
    expect(verdicts).to.deep.equal([
      '▲ Bug reproduced ✕ Unexpected',
      '▲ Bug reproduced ✓ as expected',
      '● Healthy ✓ as expected',
    ]);
    expect(await page.textContent('h1')).to.include('2 of 3 case runs as expected, and 1 not');

    await page.locator('.story summary').last().click();
    await page.getByRole('img', { name: /Bug surfaces on m7/ }).waitFor();
  });

  it('names the surprises of all matrices above the first of them', async () => {
    const names = ['learner-promotion/affected', 'zombie-members/affected'];
    const page = await open(
      runOf(...names.map((it) => caseRun(it, withHeader({ expect: 'healthy' })))),
    );
    expect(await page.locator('.surprises a').allTextContents()).to.deep.equal([
      'learner-promotion/affected',
      'zombie-members/affected',
    ]);
  });

  it('shows what broke, where, and how the fixed path differs, with no click', async () => {
    const page = await open(learner);
    await page.locator('.story .plot').nth(1).waitFor();
    expect(await page.innerText('.story'))
      .to.include('too many learner members')
      .and.include('Step 28: Bug surfaces on m7')
      .and.include('runs 3.5.24 in place of 3.5.21');

    await page.locator('.story [data-step="20"]').first().click();
    await page.locator('.beliefs .odd').first().waitFor();
    expect(await page.inputValue('[name=step]')).to.equal('20');
  });

  it('shows the verdicts with no JavaScript', async () => {
    const page = await open(learner, '', { javaScriptEnabled: false });
    expect(await page.innerText('main'))
      .to.include('Bug reproduced')
      .and.include('need JavaScript');
  });

  it('opens with a conclusion, if there is one', async () => {
    const sections = [{ title: 'A safe path', lines: ['3.5.19 → 3.5.24 → 3.6.4'] }];
    const page = await open({
      ...learner,
      conclusion: { headline: 'No-go', good: false, sections },
    });
    expect(await page.innerText('main')).to.match(/^✕\s+No-go\s+A safe path\s+3\.5\.19/);
  });

  it('gives a repeated case one row, and a rate', async () => {
    const missed = caseRun(
      'learner-promotion/fixed',
      withHeader({ ...affected.header, repeat: 2 }),
    );
    const page = await open(runOf(affected, missed));
    expect(await page.locator('.cases li').count()).to.equal(1);
    expect(await page.innerText('.rate')).to.include('Bug reproduced in 1 of 2; Healthy in 1 of 2');
  });

  it('draws a grid with its last axis across', async () => {
    const cell = (name, ...values) => {
      const axes = ['from', 'by', 'to'].map((name, at) => ({ name, value: values[at] }));
      const header = { name: values.join(), grid: { name: 'paths', axes } };
      return caseRun(`learner-promotion/${name}`, withHeader(header));
    };
    const cells = [
      cell('affected', 'a', 'b', 'x'),
      cell('fixed', 'a', 'b', 'y'),
      cell('fixed', 'a', 'c', 'y'),
    ];
    const page = await open(runOf(...cells));
    const rows = await page.locator('.grid tr').allInnerTexts();
    expect(rows.map((it) => it.replace(/\s+/g, ' ').trim())).to.deep.equal([
      'from by to x to y',
      'a b ▲ Bug reproduced ● Healthy',
      'a c not run ● Healthy',
    ]);
  });

  it('keeps markup as text, in the overview, the case and its logs', async () => {
    const page = await open(runOf(hostileRun()));
    expect(await page.textContent('.matrix h2')).to.equal(MARKUP);
    await page.click('a.name');
    await page.click('.finding .log a');
    for (const selector of ['#case h1', '.finding .log', '.logs [aria-current]', '[name=step]']) {
      expect(await page.textContent(selector)).to.include(MARKUP);
    }
    expect(await page.locator('img, [href^=javascript]').count()).to.equal(0);
  });

  it('holds 200 cases in 20 MB, and says that it trimmed their logs', async () => {
    const long = caseRun('learner-promotion/workaround-restart');
    const repeats = Array.from({ length: 200 }, (_, at) => {
      const record = `many/${at + 1}/events.jsonl`;
      return { ...long, result: { ...long.result, repeat: at + 1, record } };
    });
    const page = await open(runOf(...repeats), '#case=many/200');
    await page.getByText(/\d+ of \d+ lines were trimmed/).waitFor();
    expect((await stat(fileURLToPath(page.url()))).size).to.be.below(20e6);
  });
});
