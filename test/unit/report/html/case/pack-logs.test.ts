import { expect } from 'chai';
import { lastAttempt } from '../../../../../harness/model/record.ts';
import { packLogs } from '../../../../../harness/report/html/case/pack-logs.ts';
import { caseRun, unpack } from '../../../../support/reported-runs.ts';

describe('the logs in the page', () => {
  const run = caseRun('learner-promotion/affected');

  async function packed(budget) {
    const attempt = lastAttempt(await run.load());
    const text = await packLogs(attempt, run.verdict, budget);
    const kept = Object.fromEntries(unpack(text).map((it) => [it.member, it.lines]));
    return { size: text.length, kept, whole: attempt.logs };
  }

  it('are whole when they fit', async () => {
    const { kept, whole } = await packed(1e6);
    expect(kept).to.deep.equal(whole);
  });

  it('are trimmed to their budget, and keep the evidence at its line number', async () => {
    const { size, kept } = await packed(10_000);
    const [{ member, number, text }] = run.verdict.findings[0].logs;
    expect(size).to.be.at.most(10_000);
    expect(kept[member][number - 1]).to.equal(text);
    expect(kept[member]).to.include(null);
  });

  it('are dropped when nothing fits', async () => {
    expect(
      Object.values((await packed(-1)).kept)
        .flat()
        .filter(Boolean),
    ).to.be.empty;
  });
});
