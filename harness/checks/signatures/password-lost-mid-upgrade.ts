import type { Evidence } from '../../model/evidence.ts';
import { describeFailure, type Failure } from '../../model/failure.ts';
import { ROOT } from '../../model/steps/requests.ts';
import { isIn } from '../../model/version-table.ts';
import { unique } from '../../util/lists.ts';
import { knownBug } from '../known-bug.ts';
import { type BundledSignature, stepsThat, symptom, versionAt } from '../signature.ts';

export const passwordLostMidUpgrade: BundledSignature = {
  ...knownBug({
    id: 'password-lost-mid-upgrade',
    title: 'A password that is set between 3.4 and 3.5 works on only some members',
    explanation:
      'A 3.5 member puts a new password in the raft log as a hash, in a field that 3.4 does ' +
      'not read. The 3.4 members store another password, and keep it after their own upgrade.',
    issues: ['pull/11943'],
    releases: '3.4.x',
    beside: ['>=3.5'],
    needs: 'auth',
    when: 'beside 3.5. Upstream does not support this hop with authentication on',
    workarounds: [
      'Add no user and change no password during the roll, or do so through a member that is still on 3.4.',
    ],
    matrix: 'user-added-mid-upgrade',
  }),

  inRun(evidence) {
    const { failures, views } = evidence;
    const worksElsewhere = (failure: Failure): boolean =>
      failure.code === 'login-differs' ||
      views.some((view) =>
        view.probes?.some((it) => it.user === failure.about && it.error === undefined),
      );
    const refusals = failures.filter(
      (it) =>
        it.message?.endsWith('invalid user ID or password') &&
        worksElsewhere(it) &&
        causeOf(it, evidence),
    );
    const [first] = refusals;
    if (!first) return undefined;
    const facts = [causeOf(first, evidence) ?? ''];
    return symptom(describeFailure(first), unique(refusals.flatMap((it) => it.member ?? [])), {
      facts,
      explains: refusals,
    });
  },
};

/** The user's password was last set through a member on 3.5, while another still ran 3.4. */
function causeOf({ about: user }: Failure, evidence: Evidence): string | undefined {
  const set = stepsThat(evidence, 'enable-auth', 'add-user', 'change-password').findLast(
    (it) => (it.name ?? it.user ?? ROOT) === user,
  );
  const older = set?.before.find(({ version }) => version && isIn(version, '<3.5'));
  const newer = set && versionAt(set, set.member);
  if (!older?.version || !newer || !isIn(newer, '>=3.5')) return undefined;
  return `The password of ${user ?? ''} was set through ${set.member ?? ''} on ${newer}, while ${older.member} ran ${older.version}.`;
}
