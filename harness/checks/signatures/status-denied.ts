import { declare } from '../declared.ts';
import { upstream } from '../signature.ts';

export const statusDenied = declare({
  id: 'status-denied',
  title: 'A patch release denies the status call to every user but root',
  explanation:
    'A security fix made Status and MemberList need the root role, which broke monitoring and ' +
    'clients that discover their endpoints. MemberList was opened again one release later, and ' +
    'Status some releases after that.',
  issues: upstream('issues/21516', 'issues/21663'),
  affected: '3.5.28 to 3.5.31, 3.6.9 to 3.6.11',
  fixed: '3.5.32, 3.6.12',
  workarounds: ['Give the user the root role.'],
  matrix: 'status-needs-root',
  during: 'status',
  error: 'permission denied',
});
