// The steps that do harm on purpose.
import type { Activity, FAULTS } from '../model/steps/faults.ts';
import type { Handlers, StepOf } from '../model/steps/kind.ts';
import { cutLink, healLinks, isCut, majority } from '../model/topology.ts';
import { type Draft, type PlannedMember, Unplannable } from './draft.ts';
import { halt, haltAll, launch, needState, settle } from './moves.ts';
import { resolve, resolveAbsent, resolveLeaving } from './roles.ts';

/** How many entries a leader keeps for a lagging member, unless a flag says otherwise. */
const CATCH_UP_ENTRIES = 5000;

export const FAULT_PLANNERS: Handlers<StepOf<typeof FAULTS>, Draft, void> = {
  kill(draft, { member, while: activity }) {
    if (member === 'all' && activity) throw new Unplannable('`while` needs one member, not `all`');
    if (member === 'all') haltAll(draft, 'kill');
    else if (activity) killWhile(draft, member, activity);
    else halt(draft, resolveLeaving(draft, member), 'kill');
  },

  pause: (draft, step) => halt(draft, resolveLeaving(draft, step.member), 'pause'),

  resume(draft, step) {
    const member = resolveAbsent(draft, step.member);
    needState(member, 'paused');
    member.state = 'running';
    draft.emit({ do: 'resume', member: member.member });
  },

  wipe: damageData,

  'tear-wal': damageData,

  isolate(draft, step) {
    const member = resolveLeaving(draft, step.member);
    member.isolated = true;
    draft.emit({ do: 'isolate', member: member.member });
    checkCut(draft);
  },

  cut(draft, step) {
    const [from, to] = [resolve(draft, step.from), resolve(draft, step.to)];
    if (from === to) throw new Unplannable(`both ends of the link are ${from.member}`);
    cutLink(from, to);
    draft.emit({ do: 'cut', from: from.member, to: to.member });
    checkCut(draft);
  },

  heal(draft) {
    if (!draft.members.some(isCut)) throw new Unplannable('no link is cut by then');
    healLinks(draft.members);
    for (const member of draft.members) member.startedCutOff = false;
    draft.leader = undefined;
    draft.emit({ do: 'heal' });
  },
};

function damageData(draft: Draft, step: { do: 'wipe' | 'tear-wal'; member: string }): void {
  const member = resolveAbsent(draft, step.member);
  needState(member, 'stopped');
  draft.emit({ do: step.do, member: member.member });
}

/** The checkpoint shows that the majority carries on, and that the minority takes no write. */
function checkCut(draft: Draft): void {
  if (draft.members.length < 2) throw new Unplannable('a cluster of one has no link to cut');
  if (draft.leader && !draft.voters.includes(draft.leader)) draft.leader = undefined;
  settle(draft, 'check');
}

function killWhile(draft: Draft, wanted: string, activity: Activity): void {
  if (activity !== 'defragmenting') draft.needQuorum(`\`while: ${activity}\``);
  if (activity === 'receiving-snapshot') {
    killInSnapshot(draft, resolveAbsent(draft, wanted));
    return;
  }
  const member = resolveLeaving(draft, wanted);
  needState(member, 'running');
  if (activity === 'defragmenting') draft.warnUnlessVoter('A defragmentation', member);
  if (activity === 'compacting') {
    if (!majority(draft.members).includes(member))
      throw new Unplannable(`${member.member} is cut off by then, so no compaction reaches it`);
    draft.store({ isCompacted: true });
  }
  halt(draft, member, 'kill', activity);
}

/** The member is down. The others run so far ahead that it needs a raft snapshot, and it starts. */
function killInSnapshot(draft: Draft, member: PlannedMember): void {
  if (member.state === 'running' || member.state === 'paused' || isCut(member)) {
    throw new Unplannable(
      `to be sent a raft snapshot, ${member.member} must be stopped or newly added, and not cut off`,
    );
  }
  const { member: via, flags } = draft.contact();
  const kept = Object.entries(flags).find(([name]) =>
    name.endsWith('snapshot-catchup-entries'),
  )?.[1];
  const entries = member.state === 'unstarted' ? 0 : Number(kept ?? CATCH_UP_ENTRIES);
  draft.emit({ do: 'outrun', entries, via });
  draft.emit({ do: 'snapshot', member: via });
  const start = launch(draft, member);
  member.state = 'stopped';
  draft.emit({ do: 'kill', member: member.member, while: 'receiving-snapshot', launch: start });
}
