import { expect } from 'chai';
import { lastAttempt } from '../../harness/model/record.ts';
import { useBrowser } from '../support/browser.ts';
import { caseRun, runOf } from '../support/reported-runs.ts';

const AFFECTED = '#case=learner-promotion/affected/1';

const atStep = (page, step, side = 'case') =>
  page.locator(`[data-side=${side}] .chosen[data-step="${step}"]`).waitFor();

describe("a case's page", () => {
  const open = useBrowser();
  const run = runOf(caseRun('learner-promotion/affected'), caseRun('learner-promotion/fixed'));
  const [{ header, verdict }] = run.cases;

  it('opens at the failure, with the evidence, the fix and what was run', async () => {
    const page = await open(run, AFFECTED);
    await atStep(page, 28);
    const [{ bug, facts }] = verdict.findings;
    const text = await page.innerText('#case');
    const hashes = header.binaries.map((it) => it.sha256);
    for (const it of [
      bug.explanation,
      bug.fixed,
      ...bug.workarounds,
      ...facts,
      ...hashes,
      header.rerun,
    ]) {
      expect(text).to.include(it);
    }
    expect(await page.getAttribute('.finding dd a', 'href')).to.equal(bug.issues[0]);
    await page.getByText('Command lines').click();
    expect(await page.innerText('#case')).to.include('--name=m7');
  });

  it('keeps the chosen step in its address, and goes back to the overview', async () => {
    const page = await open(run);
    await page.click('a.name');
    await page.click('#case [data-step="20"]');
    await atStep(page, 20);
    expect(new URL(page.url()).hash).to.equal(`${AFFECTED}&step=20`);
    await page.reload();
    await atStep(page, 20);
    expect(await page.locator('.odd small').allInnerTexts()).to.deep.equal(
      Array(3).fill('its list says voter'),
    );
    await page.goBack();
    await page.locator('#overview').waitFor();
  });

  it('can be used by keyboard alone', async () => {
    const page = await open(run);
    const tabTo = async (selector) => {
      for (let presses = 0; presses < 30; presses++) {
        await page.keyboard.press('Tab');
        if (await page.locator(`${selector}:focus`).count()) return;
      }
      expect.fail(`Tab never reached ${selector}`);
    };
    await tabTo('a.name');
    await page.keyboard.press('Enter');
    await page.locator('#case h1:focus').waitFor();
    await tabTo('.timeline .scroll');
    for (const key of ['ArrowLeft', 'ArrowLeft', 'ArrowRight']) await page.keyboard.press(key);
    await atStep(page, 27);
    await tabTo('[data-move="-1"]');
    await page.keyboard.press('Enter');
    await atStep(page, 26);
  });

  it('stands beside the fixed case, each at a step of its own', async () => {
    const page = await open(run);
    await page.getByText('Compare with fixed').click();
    await atStep(page, 38, 'vs');
    const [left, right] = await Promise.all(
      ['case', 'vs'].map((it) => page.locator(`[data-side=${it}] .steps`).boundingBox()),
    );
    expect(right.y).to.equal(left.y);
    expect(right.x).to.be.above(left.x + left.width);

    await page.selectOption('[data-side=vs] [name=step]', '20');
    await atStep(page, 20, 'vs');
    await atStep(page, 28);
    await page.selectOption('[name=vs]', '');
    await page.locator('[data-side=vs]').waitFor({ state: 'hidden' });
  });

  it('searches and filters the logs, and leads from evidence to its line', async () => {
    const page = await open(run, AFFECTED);
    await atStep(page, 28);
    const logs = page.locator('[data-side=case] .logs');
    const lines = () => logs.locator('.log > div').allTextContents();
    await logs.getByRole('searchbox').fill('TOO MANY LEARNER');
    expect(await lines()).to.have.length(1);
    expect((await lines())[0]).to.include('too many learner');
    await logs.getByRole('combobox').selectOption('m2');
    expect(await lines()).to.be.empty;

    await logs.getByRole('searchbox').fill('');
    await logs.getByRole('button', { name: 'Later lines' }).click();
    expect((await lines())[0]).to.match(/^m2:201/);
    await logs.getByLabel('Warnings and errors').check();
    expect(await logs.locator('.log .info').count()).to.equal(0);
    await logs.getByLabel('The chosen step').check();
    expect(await lines()).to.be.empty;

    await page.click('.finding .log a');
    expect(await logs.locator('[aria-current]').innerText()).to.include(
      'configuration change failed',
    );
  });

  it('turns to the end of the logs for a step in which nothing was logged', async () => {
    const quiet = caseRun('learner-promotion/fixed', (record) => {
      const attempt = lastAttempt(record);
      attempt.logs = { m1: attempt.logs.m1, m2: attempt.logs.m2 };
    });
    const page = await open(runOf(quiet), '#case=learner-promotion/fixed/1&step=38');
    await atStep(page, 38);
    const { length } = Object.values(lastAttempt(await quiet.load()).logs).flat();
    expect(await page.innerText('[data-side=case] [role=status]')).to.equal(
      `Lines ${length - 199} to ${length} of ${length}.`,
    );
  });

  it('falls back when its address names no such case or step', async () => {
    await atStep(await open(run, `${AFFECTED}&step=999&vs=nothing`), 28);
    const page = await open(run, '#case=nothing"]');
    await page.locator('.story .plot').first().waitFor();
    expect(await page.isHidden('#case')).to.equal(true);
  });
});
