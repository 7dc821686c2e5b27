import { declare } from '../declared.ts';
import { upstream } from '../signature.ts';

export const unknownRequestPanic = declare({
  id: 'unknown-request-panic',
  title: 'A request that only newer members know crashes the older ones',
  explanation:
    'A 3.5 member sends `etcdctl auth status` through raft, even while the cluster version is 3.4. ' +
    'Every 3.4 member panics in applying the entry, and again at each restart.',
  issues: upstream('pull/17330'),
  affected: '3.4.0 to 3.4.30, beside a 3.5 member',
  fixed: '3.4.31',
  workarounds: [
    'Do not ask for the auth status until every member runs 3.5.',
    'After the crash, start the crashed members on 3.5.',
  ],
  matrix: 'auth-status-mid-upgrade',
  log: ['panic: not implemented', '(*applierV3backend).Apply'],
});
