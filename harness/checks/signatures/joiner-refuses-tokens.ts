import type { Failure } from '../../model/failure.ts';
import { unique } from '../../util/lists.ts';
import { and } from '../../util/wording.ts';
import { violates } from '../invariants.ts';
import { linesWith, type Signature, symptom, upstream } from '../signature.ts';

const TOOK_SNAPSHOT = /finished applying incoming snapshot|applied snapshot/;
const CANNOT_REVOKE = /failed to revoke.*invalid auth token/;
const REFUSED = 'invalid auth token';

export const joinerRefusesTokens: Signature = {
  bug: {
    id: 'joiner-refuses-tokens',
    title: 'A member that joined by snapshot takes no auth token',
    explanation:
      'A member that learns from a snapshot that authentication is on does not start keeping ' +
      'tokens, so it refuses them all. That includes its own: while it leads, no lease expires.',
    issues: upstream('pull/13172', 'pull/13205'),
    affected: 'Up to 3.4.18, 3.5.0 to 3.5.4',
    fixed: '3.4.19, 3.5.5',
    workarounds: ['Restart a new member once it has joined.'],
    matrix: 'tokens-after-snapshot',
  },

  inLog: (logs) =>
    joinerRefusesTokens.inRun({ roster: [], views: [], earlier: [], failures: [], logs }),

  inRun(evidence) {
    const snapshots = linesWith(evidence, (text) => TOOK_SNAPSHOT.test(text));
    const isJoiner = (member?: string): boolean => snapshots.some((it) => it.member === member);
    const revocations = linesWith(evidence, (text) => CANNOT_REVOKE.test(text)).filter((it) =>
      isJoiner(it.member),
    );
    // The harness logs in again when a token is refused, so these are refusals of a fresh one.
    const isRefusal = (failure: Failure): boolean =>
      violates(failure, 'answers')
        ? evidence.views.some(
            (it) =>
              it.member === failure.member && it.unanswered?.every((why) => why.endsWith(REFUSED)),
          )
        : failure.kind === 'refused' && failure.text.endsWith(REFUSED);
    const refusals = evidence.failures.filter((it) => isJoiner(it.member) && isRefusal(it));
    const members = unique([...refusals, ...revocations].flatMap((it) => it.member ?? []));
    if (members.length === 0) return undefined;

    const leaks = evidence.failures.filter(
      (it) => revocations.length > 0 && it.during === 'await-expiry' && it.kind === 'timeout',
    );
    const summary = `${and(members)} took a raft snapshot, and has refused auth tokens since`;
    return symptom(summary, members, {
      logs: [...snapshots.filter((it) => members.includes(it.member)), ...revocations],
      explains: [...refusals, ...leaks],
    });
  },
};
