// The small moves that bootstraps, strategies and steps are made of. Each keeps the draft in step.
import type { Launch } from '../model/launch.ts';
import type { Checkpoint } from '../model/observation.ts';
import type { ActionOf } from '../model/plan.ts';
import { applyFlagChanges, type FlagChanges } from '../model/settings.ts';
import type { Activity } from '../model/steps/faults.ts';
import { isCut, possibleLeaders } from '../model/topology.ts';
import { minorOf, minorsBetween, type Version } from '../model/version.ts';
import { type Draft, type PlannedMember, Unplannable } from './draft.ts';

export interface Relaunch {
  version?: Version;
  flags?: FlagChanges;
  unreachable?: boolean;
  forceNewCluster?: boolean;
  initialCluster?: 'stale';
}

export function needState(member: PlannedMember, ...states: PlannedMember['state'][]): void {
  if (!states.includes(member.state))
    throw new Unplannable(`${member.member} is ${member.state} by then`);
}

/** A hop's flags are due once a member is to start on the hop's release. */
export function takeHopFlags(member: PlannedMember, version: Version): void {
  if (member.hopAhead?.to !== version) return;
  member.flags = applyFlagChanges(member.flags, member.hopAhead.flags);
  member.hopAhead = undefined;
}

export function launch(draft: Draft, member: PlannedMember, how: Relaunch = {}): Launch {
  needState(member, 'unstarted', 'stopped');
  const { version = member.version, unreachable, forceNewCluster, initialCluster } = how;
  if (initialCluster && member.state !== 'unstarted')
    throw new Unplannable('etcd reads `initialCluster` only at the first start of an added member');
  takeHopFlags(member, version);
  const flags = applyFlagChanges(member.flags, how.flags);
  const { downgradingTo, settledAt } = draft.stored;
  if (minorsBetween(version, downgradingTo ?? settledAt ?? version) > 0)
    draft.warn(
      `${version} is started on data of cluster version ${downgradingTo ?? settledAt}, which etcd refuses.`,
    );
  Object.assign(member, { state: 'running', version, flags, unreachable, hasFailed: false });
  member.startedCutOff = isCut(member);
  if (draft.members.every((it) => minorOf(it.version) === draft.stored.downgradingTo)) {
    draft.store({ downgradingTo: undefined });
  }
  return { member: member.member, version, flags, unreachable, forceNewCluster, initialCluster };
}

export function start(draft: Draft, member: PlannedMember, how?: Relaunch): void {
  draft.emit({ do: 'start', ...launch(draft, member, how) });
}

export function halt(
  draft: Draft,
  member: PlannedMember,
  how: 'stop' | 'kill' | 'pause',
  activity?: Activity,
): void {
  if (how === 'kill') needState(member, 'running', 'paused');
  else needState(member, 'running');
  if (member.state === 'running') member.storedWhenDown = draft.stored;
  member.state = how === 'pause' ? 'paused' : 'stopped';
  if (draft.leader === member) draft.leader = undefined;
  draft.emit({ do: how, member: member.member, ...(activity && { while: activity }) });
}

export function haltAll(draft: Draft, how: 'stop' | 'kill'): void {
  for (const member of draft.members) {
    if (member.state === 'running') halt(draft, member, how);
    if (member.state === 'paused') halt(draft, member, 'kill');
  }
}

export function restart(draft: Draft, member: PlannedMember, how?: Relaunch): void {
  if (!member.hasFailed) halt(draft, member, 'stop');
  start(draft, member, how);
}

/** Makes a member lead: by handover, or before 3.3 by holding elections until it wins. */
export function lead(draft: Draft, member: PlannedMember): void {
  needState(member, 'running');
  if (member.learner) throw new Unplannable(`${member.member} is a learner, which cannot lead`);
  draft.needQuorum('choosing a leader');
  if (!draft.voters.includes(member))
    throw new Unplannable(
      `${member.member} is cut off from a peer by then, so leadership cannot be moved to it`,
    );
  draft.leader = member;
  if (possibleLeaders(draft.members).length === 1) return;
  draft.emit({ do: draft.can('moveLeader') ? 'move-leader' : 'elect', member: member.member });
}

export interface Addition extends Pick<ActionOf<'add'>, 'learner' | 'replacing' | 'addressOf'> {
  version: Version;
  via?: PlannedMember;
}

export function add(draft: Draft, { version, learner, via, ...how }: Addition): PlannedMember {
  if (learner) draft.needFeature('learners', 'a learner', version);
  draft.needQuorum('adding a member');
  if (draft.stored.downgradingTo)
    draft.warn(
      'A member joins while a downgrade is under way, which etcd refuses: go down in place.',
    );
  const contact = via ?? draft.contact();
  draft.warnUnlessVoter('`add`', contact);
  const added = draft.newMember(version, learner);
  draft.emit({ do: 'add', member: added.member, learner, via: contact.member, ...how });
  return added;
}

export function promote(draft: Draft, member: PlannedMember, via?: PlannedMember): void {
  if (!member.learner) throw new Unplannable(`${member.member} is a voter already`);
  needState(member, 'running');
  draft.needQuorum('promoting a learner');
  const contact = via ?? draft.leader ?? draft.contact();
  draft.warnUnlessVoter('`promote`', contact);
  member.learner = false;
  draft.emit({ do: 'promote', member: member.member, via: contact.member });
}

/** Adds a member and brings it all the way to being a running voter. */
export function join(draft: Draft, addition: Addition): PlannedMember {
  const member = add(draft, addition);
  start(draft, member);
  if (member.learner) promote(draft, member);
  return member;
}

export function remove(draft: Draft, member: PlannedMember, via?: PlannedMember): void {
  if (via === member) throw new Unplannable('a member cannot be removed by way of itself');
  draft.needQuorum('removing a member');
  const contact = via ?? draft.contact(member);
  draft.warnUnlessVoter('`remove`', contact);
  draft.members = draft.members.filter((it) => it !== member);
  draft.removed.push(member);
  if (draft.leader === member) draft.leader = undefined;
  draft.emit({ do: 'remove', member: member.member, via: contact.member });
}

export function setTraffic(draft: Draft, on: boolean): void {
  if (draft.hasTraffic !== on) draft.emit({ do: on ? 'start-traffic' : 'stop-traffic' });
  draft.hasTraffic = on;
}

/** Ends the traffic and the watches, which cannot outlive their cluster's history. */
export function endHistories(draft: Draft): void {
  setTraffic(draft, false);
  if (draft.hasWatches) draft.emit({ do: 'check-watches' });
  draft.hasWatches = false;
}

export function settle(draft: Draft, checkpoint: Checkpoint): void {
  draft.emit({ do: 'settle', checkpoint, expected: draft.expected });
  if (draft.expected) draft.store({ settledAt: draft.expected });
}

/** The cluster version follows the members after a while, and no later step may race with it. */
export function awaitNewVersion(draft: Draft): void {
  if (draft.expected && draft.expected !== draft.stored.settledAt) settle(draft, 'check');
}
