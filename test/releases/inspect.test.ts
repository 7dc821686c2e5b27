import { expect } from 'chai';
import { inspect } from '../../harness/index.ts';
import { useKeptClusters } from '../support/kept-cluster.ts';

describe('inspect, of a cluster that was restored', () => {
  const keep = useKeptClusters();
  const restoredThen = (...rest) => [
    '3.4.16',
    { put: 10 },
    'backup',
    { restore: '3.4.16' },
    ...rest,
  ];
  const signatures = async (...args: Parameters<typeof inspect>) =>
    (await inspect(...args)).findings.map((it) => it.signature);

  it('finds the zombies that 3.5.21 hides, in a backup and in every data directory', async () => {
    const { backups, dataDirs, logs, members } = await keep({
      path: restoredThen('3.5.21', 'backup'),
      expect: { latent: 'zombie-members' },
    });
    const [beforeRestore, afterRestore] = backups;
    expect(await signatures([beforeRestore, ...logs])).to.be.empty;
    expect(await signatures([afterRestore], { members })).to.deep.equal(['zombie-members']);
    for (const folder of dataDirs) {
      expect(await signatures([folder])).to.deep.equal(['zombie-members']);
    }
  });

  it('finds nothing once 3.5.37 has removed them', async () => {
    const { backups, dataDirs, members } = await keep({
      path: restoredThen('3.5.37', 'backup'),
    });
    const inspection = await inspect([backups[1], ...dataDirs], { members });
    expect(inspection).to.deep.include({ findings: [], doubts: [] });
  });
});
