import { expect } from 'chai';
import { describeRun } from '../../../harness/report/console.ts';
import { wantsColour } from '../../../harness/report/terminal.ts';
import { caseRun, hostileRun, runOf } from '../../support/reported-runs.ts';

describe('the console report', () => {
  it('gives a finding its step, its evidence and the command to run it again', () => {
    expect(describeRun(runOf(caseRun('learner-promotion/affected')), {}))
      .to.include(
        'At step 28 (add m8 as a learner via m7): m7 refused add: etcdserver: too many learner members',
      )
      .and.include("m7's member list marks m5 as a learner.")
      .and.include('Run it again: npm run repro -- run learner-promotion --case affected');
  });

  it('lets no text become an escape sequence or a workflow command', () => {
    const text = describeRun(runOf(hostileRun()), {});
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
