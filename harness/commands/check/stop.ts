// May this member be stopped now?
import { symptom } from '../../checks/signature.ts';
import { type ClusterFinding, findingOf } from '../../diagnose/diagnosis.ts';
import { DOWNGRADE_ENABLED } from '../../diagnose/problems.ts';
import { type ClusterMember, type ClusterView, hasList, nameOf } from '../../live/view.ts';
import type { Bug } from '../../model/bug.ts';
import { ReproError } from '../../util/errors.ts';
import { and, count, unknown } from '../../util/wording.ts';
import { type Examination, ruleOnHealth } from './health.ts';
import { combineRulings, type Question, type Ruling, tolerating } from './ruling.ts';
import { namesOf, nextToStop, type Stage } from './stage.ts';

const STOP_LOSES_QUORUM: Bug = {
  id: 'stop-loses-quorum',
  title: 'The cluster has too few voters to do without one',
  workarounds: [
    'Add voters until there are three. Or save a backup, and accept that the cluster serves nobody while this member is down.',
  ],
};

/** Takes a name, an id or a client URL. It gives nothing if no member gave a list to look in. */
export function memberCalled(view: ClusterView, word: string): ClusterMember | undefined {
  const { members } = view;
  const [member, ...others] = members.filter(({ name, id, clientUrls, report, silence }) =>
    [
      name,
      id,
      id.padStart(16, '0'),
      ...clientUrls,
      report?.status.endpoint,
      silence?.endpoint,
    ].includes(word),
  );
  if (member && others.length > 0) {
    const ids = and([member, ...others].map((it) => it.id));
    throw new ReproError(`several members are called "${word}": give one of the ids ${ids}`);
  }
  if (member || !hasList(view)) return member;
  throw new ReproError(unknown('member', word, members.map(nameOf)));
}

/** The cluster's health as it bears on a stop: trouble with that member alone is no reason to keep it. */
export function ruleOnRest(examination: Examination, member: ClusterMember | undefined): Ruling {
  const rest = examination.view.members.filter((it) => it !== member);
  const isHarmless = ({ signature, members = [] }: ClusterFinding): boolean =>
    // Stopping members is how a downgrade is carried out.
    signature === DOWNGRADE_ENABLED.id ||
    (members.length > 0 && members.every((id) => id === member?.id));
  return tolerating(ruleOnHealth(examination, rest), isHarmless);
}

/** What speaks against a stop even in a sound cluster. */
export function ruleOnStop(examination: Examination, member: ClusterMember | undefined): Ruling {
  const rest = examination.view.members.filter((it) => it !== member);
  return combineRulings(
    member && hasList(examination.view)
      ? { findings: quorumLost(member, rest) }
      : { gaps: ['No member gave its member list.'] },
    { gaps: storageNotLowered(examination), conditions: member && mayBeVoter(member, rest) },
  );
}

export function askStop({ view, stage }: Examination, word: string): Question {
  const member = memberCalled(view, word);
  const name = member ? nameOf(member) : word;
  const others = view.members.filter((it) => it !== member && !it.learner);
  const leads = member?.report
    ? member.report.status.isLeader
    : others.length > 0 &&
      others.every(({ report }) => report?.status.hasLeader && !report.status.isLeader);
  const heir = leads ? nextToStop(others.toSorted(byPreference(stage))) : undefined;
  const handOver =
    heir &&
    `First hand leadership to ${nameOf(heir)}, with \`etcdctl --endpoints ${member?.report?.status.endpoint ?? member?.clientUrls[0] ?? 'URL'} move-leader ${heir.id}\`. `;
  const notes = [
    ...(leads ? [`${name} is the leader, so stopping it forces an election.`] : []),
    ...(member && hasList(view) ? endOfRollback(member, stage, view) : []),
  ];
  return {
    ruling: { notes },
    words: {
      yes: `you may stop ${name} now. Without it, ${namesOf(others)} ${others.length === 1 ? 'keeps the quorum' : 'keep the quorum, have caught up and agree'}`,
      no: `do not stop ${name} now`,
      unknown: `do not stop ${name} yet, since not enough was seen`,
    },
    next: `${handOver ?? ''}Stop ${name}, and no other member until it is back.`,
  };
}

/** A member that has made the hop need not be stopped again. */
function byPreference({
  ahead,
  downgradeTo,
}: Stage): (a: ClusterMember, b: ClusterMember) => number {
  const isDone = (it: ClusterMember) => Number(ahead.includes(it) === !downgradeTo);
  return (a, b) => isDone(b) - isDone(a);
}

function quorumLost(member: ClusterMember, rest: ClusterMember[]): ClusterFinding[] {
  const left = rest.filter((it) => !it.learner).length;
  const quorum = Math.floor((left + 1) / 2) + 1;
  if (member.learner || left >= quorum) return [];
  const summary = `The quorum is ${count(quorum, 'voter')}, and stopping ${nameOf(member)} leaves ${left}`;
  return [findingOf(STOP_LOSES_QUORUM, nameOf(member), symptom(summary, []))];
}

/** With stale-learner-flag, 3.6 lists a voter as a learner. */
function mayBeVoter(member: ClusterMember, rest: ClusterMember[]): string[] {
  if (!member.learner || quorumLost({ ...member, learner: false }, rest).length === 0) return [];
  return [
    `If ${nameOf(member)} was ever promoted, it is a voter with stale-learner-flag, and stopping it loses the quorum. Checking with \`--to VERSION\` settles that.`,
  ];
}

/** The older binary refuses data that is still marked as the newer one's. */
function storageNotLowered({ stage: { ahead, downgradeTo } }: Examination): string[] {
  const pending = ahead.filter((it) => it.report?.status.storageVersion !== downgradeTo);
  if (!downgradeTo || pending.length === 0) return [];
  return [
    `The storage version of ${namesOf(pending)} has not yet dropped to ${downgradeTo}, which takes a few seconds. Check again with \`--wait 1m\`.`,
  ];
}

function endOfRollback(member: ClusterMember, stage: Stage, { members }: ClusterView): string[] {
  const { clusterVersion, downgradeTo, aheadOn = 'the next minor version', holding } = stage;
  if (downgradeTo || !clusterVersion || !holding.includes(member)) return [];
  const name = nameOf(member);
  if (holding.length === 1)
    return [
      `${name} is the last member on ${clusterVersion}. Upgrading it to ${aheadOn} ends the plain rollback.`,
    ];
  // A member that was not seen may have been upgraded already.
  const staying = members.filter((it) => it !== member && it.report && holding.includes(it));
  return staying.length > 0
    ? [
        `If you upgrade ${name} to ${aheadOn}, it can go back to ${clusterVersion} as long as ${staying.length > 1 ? 'one of ' : ''}${namesOf(staying)} stays on that.`,
      ]
    : [];
}
