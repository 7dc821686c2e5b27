import { expect } from 'chai';
import {
  counterpartOf,
  differences,
} from '../../../../../harness/report/html/overview/contrast.ts';
import { caseRun } from '../../../../support/reported-runs.ts';

describe('the healthy path beside a bug', () => {
  const [affected, fixed, restart] = ['affected', 'fixed', 'workaround-restart'].map((it) =>
    caseRun(`learner-promotion/${it}`),
  );

  it('is the fix before a workaround, in whatever order they ran', () => {
    expect(counterpartOf(affected, [affected, restart, fixed])).to.equal(fixed);
    expect(counterpartOf(affected, [affected, restart])).to.equal(restart);
    expect(counterpartOf(fixed, [fixed, restart])).to.equal(undefined);
  });

  it('is told apart by a phase that it does twice', () => {
    const { plan } = restart.header;
    const twice = [...plan, plan.find((it) => it.title === 'restart-each')];
    expect(differences(restart.header, { ...restart.header, plan: twice })).to.deep.equal([
      'has “restart-each”',
    ]);
  });

  it('is told apart by its releases, its steps and its settings', () => {
    const larger = { ...affected.header, cluster: { ...affected.header.cluster, size: 5 } };
    const others = [fixed.header, restart.header, larger];
    expect(others.map((it) => differences(affected.header, it))).to.deep.equal([
      ['runs 3.5.24 in place of 3.5.21'],
      ['has “restart-each”'],
      ['has “size: 5”', 'leaves out “size: 3”'],
    ]);
  });
});
