import { expect } from 'chai';
import { lastAttempt } from '../../../harness/model/record.ts';
import { describeCase, describeRun } from '../../../harness/report/console.ts';
import { wantsColour } from '../../../harness/report/terminal.ts';
import { realRecordNames } from '../../support/records.ts';
import {
  brokenRun,
  caseRun,
  hostileRun,
  NO_GO,
  runOf,
  withHeader,
} from '../../support/reported-runs.ts';

describe('the console report', () => {
  const LEARNER_CASES = ['affected', 'fixed', 'before-the-failure', 'workaround-restart'].map(
    (it) => caseRun(`learner-promotion/${it}`),
  );

  it('gives an expected bug one line, and fits a passing run of any size in a screen', () => {
    const text = describeRun(runOf(...LEARNER_CASES), {});
    expect(text.match(/.*stale-learner-flag.*/g)).to.deep.equal([
      'Found stale-learner-flag (fixed in 3.5.24): A promoted learner stays a learner in the v3 store.',
    ]);
    const all = realRecordNames().map((it) => caseRun(it));
    const lines = describeRun(runOf(...all.filter((it) => it.result.asExpected)), {}).split('\n');
    expect([all.length > 20, lines.length <= 22], lines.join('\n')).to.deep.equal([true, true]);
  });

  it('does not blame a known bug for what breaks a case', () => {
    const run = brokenRun('It broke.', 1);
    run.result.signatures = ['refused-txn-applied'];
    expect(describeCase(run, {})[1]).to.match(/: broken, and also has refused-txn-applied$/);
  });

  it('begins with a failure, and says the same mismatch of several cases once', () => {
    const failing = ['a', 'b', 'c'].map((name) =>
      caseRun('learner-promotion/affected', withHeader({ name, expect: 'healthy' })),
    );
    const text = describeRun(runOf(caseRun('learner-promotion/fixed'), ...failing), {});
    expect(text).to.match(/^✗ learner-promotion\/a\n/);
    expect(text.match(/Expected: healthy|m7 refused add/g)).to.have.length(2);
    expect(text).to.include('The same happened in learner-promotion/b and learner-promotion/c.');
  });

  it("shows a conclusion's reasons, and names the details for which there is no room", () => {
    const sections = [
      { title: 'Why', lines: ['the reason'], isReason: true },
      { title: 'Long', lines: Array(30).fill('a long detail') },
      { title: 'Short', lines: ['a short detail'] },
    ];
    const run = { cases: [], conclusion: { ...NO_GO, sections } };
    expect(describeRun(run, {}))
      .to.match(/a short detail[^]*the reason[^]*also has "Long"/)
      .and.not.include('a long detail');
    expect(describeRun(run, {}, true)).to.include('a long detail');
  });

  it('with --verbose, gives a finding its step, its evidence and the command to run it again', () => {
    expect(describeRun(runOf(caseRun('learner-promotion/affected')), {}, true))
      .to.include(
        'At step 28 (add m8 as a learner via m7): m7 refused add: etcdserver: too many learner members',
      )
      .and.include("m7's member list marks m5 as a learner.")
      .and.include('Run it again: npm run repro -- run learner-promotion --case affected');
  });

  it('with --verbose, shows each path below its case, within 100 columns', () => {
    const cases = [
      caseRun('learner-promotion/workaround-restart'),
      caseRun('crash-under-load/affected', withHeader({ name: 'a'.repeat(70), expect: 'healthy' })),
      caseRun('user-added-mid-upgrade/control-added-through-3.4'),
    ];
    const lines = describeRun(runOf(...cases), {}, true)
      .split('\n\n')
      .find((it) => it.includes('as expected  '))
      .split('\n');
    expect(lines[0]).to.match(/^✓ learner-promotion\/workaround-restart +healthy +as expected/);
    expect(lines[1]).to.equal('    3.5.19 → 3.5.21 (replace) → restart-each → 3.6.4 (replace)');
    expect(lines).to.include('    Found: crash-skips-entry. Expected: healthy.');
    expect(Math.max(...lines.map((it) => it.length))).to.be.within(90, 100);
  });

  it('tells repeats once if they broke for one cause, and apart if not', () => {
    const causes = ['disk is full on m1', 'ID exists', 'disk is full on m2'];
    const text = describeRun(runOf(...causes.map((it, at) => brokenRun(it, at + 1))), {});
    expect(text.match(/×\d|disk is full|ID exists/g)).to.deep.equal([
      '×2',
      'disk is full',
      'ID exists',
    ]);
  });

  it('tells apart repeats in which the harness failed for different causes', () => {
    const failed = (reason) =>
      caseRun('learner-promotion/fixed', (record) =>
        Object.assign(lastAttempt(record).events.at(-1), { how: 'error', reason }),
      );
    expect(describeRun(runOf(failed('No space.'), failed('No port.')), {}))
      .to.include('No space.')
      .and.include('No port.');
  });

  it('ends with the totals or the conclusion, and admits an interruption', () => {
    const cases = [caseRun('learner-promotion/fixed')];
    const endings = [{}, { interrupted: true }, { interrupted: true, conclusion: NO_GO }].map(
      (it) =>
        describeRun({ cases, ...it }, {})
          .split('\n')
          .at(-1),
    );
    expect(endings).to.deep.equal([
      '1 of 1 case run as expected',
      'Interrupted. 1 of 1 case run as expected',
      'Interrupted. No-go',
    ]);
  });

  it('lets no text become an escape sequence or a workflow command', () => {
    const run = hostileRun();
    const hostile = 'a\n::error::b \x1b[31m';
    run.result.signatures = run.kept = [hostile];
    const conclusion = { headline: hostile, sections: [{ title: hostile, lines: [hostile] }] };
    const text = describeCase(run, {}) + describeRun({ ...runOf(run), conclusion }, {});
    expect(text)
      .not.to.match(/^\s*::/m)
      .and.not.to.include('\x1b');
  });

  it('has colour only on a terminal that has not declined it', () => {
    const answers = [
      wantsColour({ isTTY: true }, {}),
      wantsColour({ isTTY: true }, { NO_COLOR: '1' }),
      wantsColour({}, {}),
    ];
    expect(answers).to.deep.equal([true, false, false]);
  });
});
