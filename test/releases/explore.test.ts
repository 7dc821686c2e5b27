import { expect } from 'chai';
import { useCommand } from '../support/command.ts';

describe('explore', () => {
  const place = useCommand();

  it('finds a failure by itself, and writes a matrix that fails again', async () => {
    const { exitCode, stdout, stderr } = await place.repro([
      'explore',
      '3.5.19',
      '3.6.4',
      '--first',
      // Well within mocha's timeout, so that a search in vain fails by its own report.
      '--budget=7m',
      '--json',
    ]);
    const [found] = JSON.parse(stdout).found;
    expect(found, stderr).to.exist;
    expect([exitCode, found.signatures]).to.deep.equal([1, ['stale-learner-flag']]);
    const again = await place.repro([found.matrix, '--out', 'out']);
    expect([again.exitCode, place.results().cases[0].outcome]).to.deep.equal([0, 'reproduced']);
  });
});
