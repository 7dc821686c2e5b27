import { declare } from '../declared.ts';
import { upstream } from '../signature.ts';

export const replayedPromotionPanic = declare(
  {
    id: 'replayed-promotion-panic',
    title: '3.6 crashes in replaying the promotion of a member that has been removed',
    explanation:
      'At a restart with no snapshot since, a member replays the promotion of a learner. That ' +
      'member is gone from its store by now, so it panics, and does so at every later start.',
    issues: upstream('issues/20340', 'pull/20387'),
    affected: '3.6.0 to 3.6.3',
    fixed: '3.6.4',
    workarounds: ['After a removal, write until every member has saved a raft snapshot.'],
    matrix: 'restart-after-removal',
    log: ['nil pointer dereference', '(*RaftCluster).PromoteMember'],
  },
  { log: ['failed to nodeToMember', '(*RaftCluster).ValidateConfigurationChange'] },
);
