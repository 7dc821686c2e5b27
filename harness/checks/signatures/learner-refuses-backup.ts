import { declare } from '../declared.ts';
import { upstream } from '../signature.ts';

export const learnerRefusesBackup = declare({
  id: 'learner-refuses-backup',
  title: 'A learner gives no backup',
  explanation:
    'A learner is the natural place to take a backup from, since it has all the data and no vote. ' +
    'Early 3.4 refuses the call there, and etcdctl retries it without end.',
  issues: upstream('pull/12890', 'pull/16990'),
  affected: '3.4.0 to 3.4.27',
  fixed: '3.4.28, 3.5.0',
  workarounds: ['Take the backup from a voter.'],
  matrix: 'backup-from-learner',
  during: 'backup',
  error: 'rpc not supported for learner',
});
