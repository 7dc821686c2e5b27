import { minorsBetween } from '../../model/version.ts';
import { type Signature, symptom, upstream } from '../signature.ts';

export const expirySkipsNewerMember: Signature = {
  bug: {
    id: 'expiry-skips-newer-member',
    title: 'With authentication on, an expired key stays on the upgraded members',
    explanation:
      'A 3.2 leader revokes an expired lease as nobody. From 3.3 a member wants a user for that, ' +
      'and skips the entry without a word. It keeps the keys, and its revisions differ from then on.',
    issues: upstream('issues/11689', 'pull/11691'),
    affected: 'A leader on 3.2.30 or earlier, with followers on 3.3',
    fixed: '3.2.31',
    workarounds: ['Go to 3.3 by way of 3.2.31 or later.', 'Disable authentication for the roll.'],
    matrix: 'lease-expiry-mid-upgrade',
  },

  inRun({ roster, views, failures }) {
    const failure = failures.find((it) => it.during === 'await-expiry' && it.kind === 'unmet');
    const keeper = views.find((it) => it.member === failure?.member);
    const leader = roster.find((it) => it.id === keeper?.leader);
    if (!failure || !keeper?.server || !leader?.version) return undefined;
    if (minorsBetween(leader.version, keeper.server) <= 0) return undefined;
    const summary = `${keeper.member} kept the key of a lease that its leader had expired`;
    return symptom(summary, [keeper.member], {
      facts: [
        `${keeper.member} runs ${keeper.server}, and ${leader.member} leads on ${leader.version}.`,
      ],
      explains: [failure],
    });
  },
};
