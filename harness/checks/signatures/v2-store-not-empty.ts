import { declare } from '../declared.ts';
import { upstream } from '../signature.ts';

export const v2StoreNotEmpty = declare({
  id: 'v2-store-not-empty',
  title: '3.6 will not start on what is left in the v2 store',
  explanation:
    '3.6 refuses a v2 store that holds anything but the membership. For real v2 keys that is by ' +
    'design. Early releases also refuse the empty folders that a deleted v2 user or role leaves ' +
    'behind, in the very same words.',
  issues: upstream('pull/20357', 'pull/20370'),
  affected:
    '3.6.0 to 3.6.2 for empty folders. Real v2 keys stop every 3.6, and the fix does not change that',
  fixed: '3.6.3',
  workarounds: [
    'On 3.5, delete every v2 key, and write until every member has saved a raft snapshot.',
  ],
  matrix: 'empty-v2-auth-folders',
  log: 'detected disallowed custom content in v2store',
});
