import { expect } from 'chai';
import fc from 'fast-check';
import { describeRun } from '../../../harness/report/console.ts';
import { renderAnnotations, renderJobSummary } from '../../../harness/report/github.ts';
import { renderJunit } from '../../../harness/report/junit.ts';
import { realRecordNames } from '../../support/records.ts';
import { caseRun, htmlOf, partsIn, runOf } from '../../support/reported-runs.ts';

/** So many hundredths of a list or a text, and never all of it. */
const startOf = (whole, percent) => whole.slice(0, Math.floor((whole.length * percent) / 100));

/** The logs are cut apart from the events, and in the middle of a line. */
function cutShort({ events, logs }, cuts) {
  const cutLogs = Object.entries(logs).map(([member, lines]) => [
    member,
    startOf(lines.join('\n'), cuts.logs).split('\n'),
  ]);
  return { events: startOf(events, cuts.events), logs: Object.fromEntries(cutLogs) };
}

describe('any beginning of a record', () => {
  it('is judged to be interrupted, and every report says so', async () => {
    const percent = fc.integer({ min: 0, max: 99 });
    const cuts = fc.record({ events: percent, logs: percent, isSecondAttempt: fc.boolean() });
    const names = fc.constantFrom(...realRecordNames());
    const property = fc.asyncProperty(names, cuts, async (name, cuts) => {
      const cut = caseRun(name, (record) => {
        const [whole] = record.tries;
        record.tries = [...(cuts.isSecondAttempt ? [whole] : []), cutShort(whole, cuts)];
      });
      expect(cut.result).to.include({ outcome: 'error', asExpected: false });

      // The run is not marked as interrupted, so only the record can make a report say it.
      const run = runOf(cut);
      const page = await htmlOf(run);
      const parts = JSON.stringify(partsIn(page));
      const texts = [
        describeRun(run, {}),
        renderJunit(run),
        renderJobSummary(run),
        renderAnnotations(run).join(),
        parts,
      ];
      for (const text of [page, ...texts]) expect(text).to.include('The run was interrupted.');
      for (const text of texts) expect(text).not.to.match(/NaN|Infinity|undefined/);
      expect(parts.includes('Attempt 1 was redone')).to.equal(cuts.isSecondAttempt);
    });
    const examples = [0, 99].map((events) => [
      'learner-promotion/affected',
      { events, logs: 0, isSecondAttempt: false },
    ]);
    await fc.assert(property, { seed: 13196, numRuns: 80, examples });
  });
});
