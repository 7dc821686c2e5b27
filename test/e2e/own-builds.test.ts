import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { runCase } from '../../harness/index.ts';
import { useCommand } from '../support/command.ts';
import { refusalOf } from '../support/refusal.ts';
import { wrappedEtcd } from '../support/sabotage.ts';

describe("a user's own build", () => {
  const place = useCommand();
  const MATRIX = `cluster: { size: 1 }
cases: [{ name: own, path: [3.5.21] }, { name: other, path: [3.5.24] }]`;
  const own = () => wrappedEtcd(place, 'exec "$etcd" "$@"');

  it('is named, with its checksum, in the results of the cases that ran it', async () => {
    const { cases, stdout } = await place.run(MATRIX, ...(await own()));
    const sha256 = createHash('sha256')
      .update(readFileSync(join(place.folder, 'etcd')))
      .digest('hex');
    expect(cases[0].binaries).to.deep.equal([{ version: '3.5.21', sha256, source: 'binary' }]);
    expect(cases[1].binaries[0].source).not.to.equal('binary');
    expect(stdout).to.include(sha256.slice(0, 12));
  });

  it('is refused if no case would run it', async () => {
    const args = [place.save('m.yaml', 'cases: [{ path: [3.5.24] }]'), ...(await own())];
    const { exitCode, stderr } = await place.repro(args);
    expect(exitCode).to.equal(2);
    expect(stderr).to.include('no case runs that release');
  });

  it('is said to be unused if its cases were left out', async () => {
    const { stdout } = await place.run(MATRIX, '--case', 'other', ...(await own()));
    expect(place.results().unusedBinaries).to.deep.equal(['3.5.21']);
    expect(stdout).to.include('3.5.21');
  });

  it('is not lost to a misspelt option of the library', async () => {
    const misspelt = runCase({ path: ['3.5.21'] }, { binary: { '3.5.21': 'etcd' } });
    expect(await refusalOf(misspelt)).to.include('binaries');
  });
});
