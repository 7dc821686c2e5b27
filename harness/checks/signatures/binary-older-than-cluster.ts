import { declare } from '../declared.ts';

export const binaryOlderThanCluster = declare({
  id: 'binary-older-than-cluster',
  title: 'The old binary will not start once the cluster version has risen',
  explanation:
    'This is by design, and surprises those who plan to roll back by swapping binaries. That works ' +
    'only while some member still runs the old minor version. Seconds after the last one is upgraded, the ' +
    'cluster version rises, and no older binary will start on the data.',
  issues: ['https://github.com/kubernetes/kubernetes/issues/65580'],
  affected: 'Every release',
  workarounds: [
    'Restore the backup from before the upgrade.',
    'From 3.6, enable a downgrade before swapping the binaries.',
  ],
  matrix: 'rollback-too-late',
  log: 'is lower than determined cluster version',
});
