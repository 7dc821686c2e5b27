import type { Hop } from '../model/case.ts';
import { applyFlagChanges } from '../model/settings.ts';
import { minorOf, minorsBetween } from '../model/version.ts';
import { has } from '../model/version-table.ts';
import type { Random } from '../util/random.ts';
import type { Draft, PlannedMember } from './draft.ts';
import { settle } from './moves.ts';
import { allAtOnce } from './strategies/all-at-once.ts';
import { inPlace } from './strategies/in-place.ts';
import { replace } from './strategies/replace.ts';
import type { Strategy } from './strategies/strategy.ts';

const STRATEGIES: Record<Hop['strategy'], Strategy> = {
  'in-place': inPlace,
  replace,
  'all-at-once': allAtOnce,
};

const KEYS_BEFORE_A_HOP = 10;

export function planHop(draft: Draft, hop: Hop, random: Random): void {
  draft.needQuorum('a hop');
  warnOfOddities(draft, hop);
  draft.emit({ do: 'put', count: KEYS_BEFORE_A_HOP, member: draft.contact().member });

  const order = {
    'oldest-first': () => [...draft.members],
    'newest-first': () => draft.members.toReversed(),
    random: () => random.shuffle(draft.members),
  }[hop.order]();
  const leader = chooseLeader(draft, hop, order);
  draft.leader = undefined;
  draft.version = hop.to;
  draft.flags = applyFlagChanges(draft.flags, hop.flags);
  // A member that is passed over gets the flags when it next starts.
  for (const member of draft.members) member.flags = applyFlagChanges(member.flags, hop.flags);
  STRATEGIES[hop.strategy](draft, { hop, order, leader });
  settle(draft, 'hop');
}

function chooseLeader(draft: Draft, hop: Hop, order: PlannedMember[]): PlannedMember | undefined {
  if (hop.leader === 'unsteered') return undefined;
  if (draft.members.length > 1 && !has(draft.oldestVersion(hop.to), 'moveLeader')) {
    draft.warn(
      `Before 3.3 leadership cannot be transferred, so the hop to ${hop.to} leaves it to elections.`,
    );
    return undefined;
  }
  const voters = order.filter((it) => draft.voters.includes(it));
  return voters.at(hop.leader === 'first' ? 0 : -1);
}

function warnOfOddities(draft: Draft, { to, strategy, joinAs }: Hop): void {
  const from = draft.oldestVersion();
  const distance = minorsBetween(from, to);
  if (distance > 1) {
    draft.warn(`${from} to ${to} skips a minor version, which etcd does not support.`);
  }
  if (distance < 0 && draft.stored.downgradingTo !== minorOf(to)) {
    draft.warn(`${from} to ${to} goes down a minor version with no \`downgrade\` step.`);
  }
  const learner = draft.members.find((it) => it.learner);
  if (learner && strategy === 'replace' && joinAs === 'learner') {
    draft.warn(
      `${learner.member} is still a learner, and by default etcd allows only one: the hop to ${to} adds another.`,
    );
  }
  for (const { member, state } of draft.members) {
    if (state === 'running' || strategy === 'replace') continue;
    draft.warn(`${member} is ${state}, so the hop to ${to} passes it over.`);
  }
}
