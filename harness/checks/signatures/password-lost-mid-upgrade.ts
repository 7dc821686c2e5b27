import { describeFailure } from '../../model/failure.ts';
import { minorsBetween } from '../../model/version.ts';
import { type Signature, symptom, upstream } from '../signature.ts';

export const passwordLostMidUpgrade: Signature = {
  bug: {
    id: 'password-lost-mid-upgrade',
    title: 'A user who is added between 3.4 and 3.5 can log in on only some members',
    explanation:
      "A 3.5 member puts a new user's password in the raft log as a hash, in a field that 3.4 does " +
      'not read. The 3.4 members store another password, and keep it after their own upgrade.',
    issues: upstream('pull/11943'),
    affected: '3.4 beside 3.5. Upstream does not support this hop with authentication on',
    workarounds: ['Add no user during the roll, or add it through a member that is still on 3.4.'],
    matrix: 'user-added-mid-upgrade',
  },

  inRun({ failures, earlier }) {
    const refusal = failures.find(
      (it) => it.during === 'login' && it.text.includes('or password; the same login works'),
    );
    if (!refusal?.member) return undefined;
    const { member } = refusal;
    const [lag] = earlier.flatMap(({ views }) => {
      const own = views.find((it) => it.member === member)?.server;
      const newer = views.find((it) => own && it.server && minorsBetween(own, it.server) > 0);
      return own && newer?.server
        ? `${member} ran ${own} and ${newer.member} ran ${newer.server}`
        : [];
    });
    if (!lag) return undefined;
    const summary = describeFailure(refusal);
    return symptom(summary, [member], { facts: [`Earlier, ${lag}.`], explains: [refusal] });
  },
};
