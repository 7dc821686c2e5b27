import type { MemberView } from '../../model/observation.ts';
import { majority, membershipDifferences } from '../../model/topology.ts';
import { unique } from '../../util/lists.ts';
import { and } from '../../util/wording.ts';
import { violates } from '../invariants/index.ts';
import { knownBug } from '../known-bug.ts';
import { type BundledSignature, linesWith, stepsThat, symptom } from '../signature.ts';

export const snapshotKeepsOldConfstate: BundledSignature = {
  ...knownBug({
    id: 'snapshot-keeps-old-confstate',
    title: 'A member that catches up by a raft snapshot stores the membership from before it',
    explanation:
      'A member that starts replays the changes of membership in its log, and holds the last ' +
      "ConfState for its store's next commit. If a raft snapshot comes first, that commit writes " +
      "the old ConfState over the snapshot's. Raft and the member list stay right, since no " +
      'release takes its members from this field, but a tool that reads the store is misled. ' +
      'No report of it is known upstream.',
    issues: ['pull/12962'],
    releases: '3.5.x || 3.6.x || 3.7.x',
    takes: 'other-work',
    when: 'if the membership changes while a member is down',
    repairs: [
      {
        text: 'Change the membership once more: add a learner and remove it.',
        shownBy: 'confstate-after-snapshot/changed-again',
      },
    ],
    matrix: 'confstate-after-snapshot',
  }),

  // The member must have missed the last change of membership, which would have put it right.
  hasCause(evidence) {
    const changes = stepsThat(evidence, 'add', 'promote', 'remove', 'remove-stranger');
    const roster = changes.at(-1)?.before ?? [];
    return roster
      .filter((it) => it.state !== 'unstarted' && !majority(roster).includes(it))
      .some((it) => evidence.snapshotTakers.includes(it.member));
  },

  inRun(evidence) {
    const { views, steps, failures, snapshotTakers } = evidence;
    const wasOnceTrue = ({ confState }: MemberView): boolean =>
      confState !== undefined &&
      steps.some(({ before }) => membershipDifferences(before, confState).length === 0);
    const outdated = views.filter((it) => snapshotTakers.includes(it.member) && wasOnceTrue(it));
    const explains = failures.filter(
      (failure) =>
        violates(failure, 'confstate-matches') &&
        outdated.some((it) => it.member === failure.member),
    );
    const members = unique(explains.flatMap((it) => it.member ?? []));
    if (members.length === 0) return undefined;
    const summary = `After a raft snapshot, the store of ${and(members)} has the ConfState of an earlier membership`;
    const logs = linesWith(evidence, (text) => text.includes('applied snapshot'));
    return symptom(summary, members, { logs, explains });
  },
};
