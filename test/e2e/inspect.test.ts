import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { inspect } from '../../harness/index.ts';
import { useCommand } from '../support/command.ts';
import { useKeptClusters } from '../support/kept-cluster.ts';

describe('inspect, of what real clusters leave', () => {
  const place = useCommand();
  const command = (args: string[], input?: string) =>
    place.repro(['inspect', ...args], {}, { input });
  const keep = useKeptClusters();
  const grown = { size: 3, bootstrap: 'learners' };

  it('finds stale learner flags in a backup and in every data directory', async () => {
    const { backups, dataDirs, members } = await keep({
      cluster: grown,
      path: ['3.5.19', 'backup'],
      expect: { latent: 'stale-learner-flag' },
    });
    const digest = () => createHash('sha256').update(readFileSync(backups[0])).digest('hex');
    const before = digest();

    const { exitCode, stdout } = await command([backups[0], '--members', members, '--json']);
    expect(exitCode).to.equal(1);
    expect(JSON.parse(stdout)).to.nested.include({
      schema: 1,
      'findings[0].signature': 'stale-learner-flag',
      'stores[0].checksum': 'matches',
    });
    expect(digest()).to.equal(before);

    for (const path of [...backups, ...dataDirs]) {
      const { findings } = await inspect([path]);
      expect(
        findings.map((it) => it.signature),
        path,
      ).to.deep.equal(['stale-learner-flag']);
    }
  });

  it('finds nothing after members were replaced along a sound path', async () => {
    const { backups, dataDirs, logs } = await keep({
      cluster: { ...grown, flags: { 'snapshot-count': 5 } },
      upgrade: { strategy: 'replace' },
      path: ['3.5.24', 'backup', '3.6.4', 'backup'],
    });
    const { exitCode, stdout } = await command([...backups, ...dataDirs, ...logs]);
    expect(stdout).to.match(/^Found no known bug\. Looked at .*$/m);
    expect(exitCode).to.equal(0);
  });

  it('names the bug in the piped log of a member that will not start', async () => {
    const { logs } = await keep({
      cluster: grown,
      path: ['3.5.19', '3.6.4'],
      expect: { reproduces: 'stale-learner-flag' },
    });
    const { exitCode, stdout } = await command(['/dev/stdin'], readFileSync(logs[0], 'utf8'));
    expect(stdout).to.contain('stale-learner-flag').and.contain('run learner-promotion');
    expect(exitCode).to.equal(1);
  });

  it('exits 2 at bad input, with the cause and no stack trace', async () => {
    const { exitCode, stdout, stderr } = await command(['no-such.db']);
    expect({ exitCode, stdout, stderr }).to.deep.equal({
      exitCode: 2,
      stdout: '',
      stderr: 'error: no-such.db: no such file',
    });
  });
});
