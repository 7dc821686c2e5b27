import { declare } from '../declared.ts';
import { upstream } from '../signature.ts';

export const forcePanicsOnLearner = declare({
  id: 'force-panics-on-learner',
  title: '--force-new-cluster panics on the addition of a learner',
  explanation:
    'A forced start reads the membership changes since the last snapshot, and does not know the ' +
    'kind that adds a learner. The way to recover a lost quorum fails just when it is needed.',
  issues: upstream('issues/12285', 'pull/12288'),
  affected: '3.4.0 to 3.4.13',
  fixed: '3.4.14',
  workarounds: ['Do the forced start with 3.4.14 or later.'],
  matrix: 'forced-cluster-panics',
  log: 'ConfChange Type should be either ConfChangeAddNode or ConfChangeRemoveNode',
});
