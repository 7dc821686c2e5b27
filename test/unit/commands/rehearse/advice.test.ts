import { expect } from 'chai';
import { detours, upstreamAdvice } from '../../../../harness/commands/rehearse/advice.ts';

describe('the paths that a rehearsal tries next', () => {
  const of = (path: string, ...bugs: string[]) =>
    detours(path.split(' '), bugs).map((it) => it.join(' '));

  it("begins with the bug's own remedy, and changes the goal last", () => {
    expect(of('3.5.19 3.5.21 3.6.4', 'stale-learner-flag')).to.deep.equal([
      '3.5.19 3.5.24 3.6.4',
      '3.5.19 3.5.37 3.6.4',
      '3.5.19 3.5.37 3.6.18',
    ]);
  });

  it('adds a hop where the path has none in that minor version', () => {
    expect(of('3.5.19 3.6.4', 'stale-learner-flag')[0]).to.equal('3.5.19 3.5.24 3.6.4');
    expect(of('3.5.24 3.7.5')[0]).to.equal('3.5.24 3.6.18 3.7.5');
  });

  it('has none for a path that is late already, or that goes down', () => {
    expect(of('3.5.37 3.6.18', 'stale-learner-flag')).to.be.empty;
    expect(of('3.6.4 3.5.21')).to.be.empty;
  });

  it("tells where a hop comes from too early a release for upstream's guide", () => {
    expect(upstreamAdvice(['3.5.19', '3.5.37', '3.6.4', '3.7.5'])).to.deep.equal([
      "etcd's upgrade guide asks for 3.6.11 or later before 3.7, and this path comes from 3.6.4.",
    ]);
  });
});
