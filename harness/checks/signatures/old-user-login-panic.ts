import { declare } from '../declared.ts';
import { upstream } from '../signature.ts';

export const oldUserLoginPanic = declare({
  id: 'old-user-login-panic',
  title: 'A login by a user from 3.3 crashes a 3.4 member',
  explanation:
    '3.4 gave each user a set of options, and reads it at every login. A user that 3.3 stored has ' +
    'none, so the member dies of a nil pointer, and again whenever the client comes back.',
  issues: upstream('issues/11405'),
  affected: '3.4.0 to 3.4.3, with users from 3.3 or earlier',
  fixed: '3.4.4',
  workarounds: ['Go from 3.3 straight to 3.4.4 or later.'],
  matrix: 'first-login-on-3.4',
  log: ['nil pointer dereference', '(*authStore).CheckPassword'],
});
