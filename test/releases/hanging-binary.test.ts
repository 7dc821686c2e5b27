import { expect } from 'chai';
import { useCommand } from '../support/command.ts';

// Not in `npm test`, since it takes a whole wait.
describe('a binary that tells its version and then hangs', () => {
  const place = useCommand();

  it('is an error that names the file', async () => {
    const script = '[ "$1" = --version ] && echo "etcd Version: 3.5.21" || exec /bin/sleep 600';
    const file = place.save('hangs', `#!/bin/sh\n${script}\n`);
    const matrix = 'cases: [{ path: [3.5.21] }]';
    const { exitCode, cases } = await place.run(matrix, '--binary', `3.5.21=${file}`);
    expect([exitCode, cases[0].outcome]).to.deep.equal([2, 'error']);
    expect(cases[0].summary).to.include(`${file} is not a working etcd: as m1 it logged nothing`);
  });
});
