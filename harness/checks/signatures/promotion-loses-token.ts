import { declare } from '../declared.ts';
import { lineInLog } from '../in-log.ts';
import { type Signature, upstream } from '../signature.ts';

export const promotionLosesToken: Signature = {
  ...declare({
    id: 'promotion-loses-token',
    title: 'With authentication on, a promotion through a follower never succeeds',
    explanation:
      "A follower forwards a promotion to the leader over HTTP, without the caller's token. The " +
      'leader refuses it, the follower tries again, and the caller sees only a timeout.',
    issues: upstream('pull/20874', 'pull/21494'),
    affected: '3.4, 3.5.0 to 3.5.27, 3.6.0 to 3.6.5',
    fixed: '3.5.28, 3.6.6',
    workarounds: ['Send the promotion to the leader.'],
    matrix: 'promote-through-follower',
    during: 'promote',
    log: 'auth: user name is empty',
  }),
  inLog: lineInLog(
    /(failed to promote a|error promoting) member.*auth: user name is empty/,
    'the leader refuses a promotion that a follower forwarded without its token',
  ),
};
