// The commands of the steps that start, stop and change the members.
import { NOBODY } from '../model/exchange.ts';
import type { Launch } from '../model/launch.ts';
import type { MemberName } from '../model/member.ts';
import type { Handlers } from '../model/steps/kind.ts';
import { ROOT } from '../model/steps/requests.ts';
import type { Action } from '../model/steps/steps.ts';
import { hasQuorum } from '../model/topology.ts';
import { Inexpressible, type Progress } from './progress.ts';
import { code, command } from './words.ts';

/** A step that has no entry in such a table cannot be exported. */
export type StepCommands = Partial<Handlers<Action, Progress, string[]>>;

const ID = code('"$id"');
const indexOf = (member: MemberName): string => member.slice(1);
const peerUrlsOf = (member: MemberName) => code(`--peer-urls="$(peer_urls ${member})"`);

function newCluster(progress: Progress, names: MemberName[]): string {
  progress.roster = names.map((member) => ({ member, learner: false, state: 'unstarted' }));
  return command('new_cluster', ...names);
}

function launch(progress: Progress, it: Launch): string {
  if (it.initialCluster) throw new Inexpressible('a script keeps no stale --initial-cluster');
  const flags = Object.entries(it.flags).map(([name, value]) => `--${name}=${value}`);
  if (it.forceNewCluster) flags.push('--force-new-cluster');
  if (progress.refused === undefined) {
    const change = { state: 'running', version: it.version, isUnreachable: it.unreachable };
    Object.assign(progress.member(it.member), change);
  }
  const elsewhere = it.unreachable ? `listen_at=${++progress.lastAddress} ` : '';
  return elsewhere + command('start', it.member, it.version, ...flags);
}

/** A member that leads while it is unreachable reaches the others, which hides the fault. */
export function ensureNeverLed({ running, requires }: Progress, only?: MemberName): string[] {
  return running
    .filter((it) => it.isUnreachable && requires.includes('unreachable-never-led'))
    .filter((it) => it.member === (only ?? it.member))
    .map(({ member }) => `has_logged ${member} 'became leader' && try_again '${member} has led'`);
}

function halt(progress: Progress, name: MemberName, state: 'stopped' | 'paused'): void {
  const member = progress.member(name);
  if (member.state === 'running') member.storedWhenDown = progress.stored;
  member.state = state;
}

export const CLUSTER_STEPS: StepCommands = {
  found(progress, { initialMembers, launches }) {
    const starts = [
      newCluster(progress, initialMembers),
      ...launches.map((it) => launch(progress, it)),
    ];
    const first = launches[0]?.member ?? '';
    if (!hasQuorum(progress.roster))
      return [...starts, ...launches.map((it) => `await_listening ${it.member}`)];
    // A leader that cannot reach every initial member starts the cluster at 3.0.
    const isRace = launches.length > 1 && launches.length === initialMembers.length;
    const guard = `[[ $reply == *'"3.0.0"'* ]] && try_again 'A leader was elected before every member had started'`;
    return [
      ...starts,
      'settle',
      `await 'a first cluster version' has_first_version ${first}`,
      ...(isRace ? [guard] : []),
    ];
  },

  start(progress, action) {
    const { member, forceNewCluster } = action;
    const { refused } = progress;
    if (refused !== undefined)
      return [launch(progress, action), command('must_exit', member, refused), ...progress.settle];
    if (forceNewCluster) {
      const survivor = progress.member(member);
      progress.roster = [survivor];
      progress.stored = survivor.storedWhenDown ?? progress.stored;
    }
    const lines = [
      ...(forceNewCluster ? [`members=([${indexOf(member)}]=${member})`] : []),
      launch(progress, action),
      progress.settle[0] ?? `await_listening ${member}`,
    ];
    const sender = progress.senders.get(member);
    progress.senders.delete(member);
    return sender ? [...lines, `snapshot_came_from ${sender} ${member}`] : lines;
  },

  stop(progress, { member }) {
    const guard = ensureNeverLed(progress, member);
    const how = hasQuorum(progress.roster) ? 'stop' : 'stop_without_quorum';
    halt(progress, member, 'stopped');
    return [...guard, `${how} ${member}`, ...progress.settle];
  },

  kill(progress, { member, while: activity }) {
    if (activity) throw new Inexpressible('a script is too slow to catch that moment');
    const guard = ensureNeverLed(progress, member);
    halt(progress, member, 'stopped');
    // Its last writes may not be marked as committed in its log, so a forced start may drop them.
    progress.member(member).storedWhenDown = { ...progress.stored, keys: undefined };
    return [...guard, `crash ${member}`, ...progress.settle];
  },

  pause(progress, { member }) {
    halt(progress, member, 'paused');
    return [`pause ${member}`, ...progress.settle];
  },

  resume(progress, { member }) {
    progress.member(member).state = 'running';
    return [`resume ${member}`, ...progress.settle];
  },

  wipe: (_, { member }) => [`rm -rf "\${work:?}/${member}"`],

  defrag: (progress, { member }) => [
    progress.request(['ctl', member, 'defrag']),
    ...progress.settle,
  ],

  restore(progress, { initialMembers, tool, file, bump }) {
    if (file !== undefined || !progress.backup)
      throw new Inexpressible('a script cannot carry your backup');
    const hadAuth = progress.stored.hasAuth;
    progress.stored = progress.backup.stored;
    progress.passwords = new Map(progress.backup.passwords);
    const { hasAuth } = progress.stored;
    const flags = bump ? [`--bump-revision=${bump}`, '--mark-compacted'] : [];
    return [
      ...(hadAuth || hasAuth ? [progress.login(hasAuth ? ROOT : NOBODY)] : []),
      newCluster(progress, initialMembers),
      ...initialMembers.map((it) =>
        command('restore', `${tool.version}/${tool.program}`, it, ...flags),
      ),
    ];
  },

  downgrade(progress, { via, to }) {
    progress.store({ downgradingTo: to });
    const body = JSON.stringify({ action: 'ENABLE', version: to });
    return [progress.request(['call', via, 'maintenance/downgrade', body]), 'settle'];
  },

  'cancel-downgrade'(progress, { via }) {
    progress.store({ downgradingTo: undefined });
    const body = JSON.stringify({ action: 'CANCEL' });
    return [progress.request(['call', via, 'maintenance/downgrade', body]), 'settle'];
  },

  add(progress, { member, via, learner, addressOf, replacing }) {
    const n = indexOf(member);
    if (addressOf) throw new Inexpressible('a script gives every member an address of its own');
    const role = learner ? ['--learner'] : [];
    const add = progress.request([
      'ctl',
      via,
      'member',
      'add',
      member,
      ...role,
      peerUrlsOf(member),
    ]);
    if (progress.refused !== undefined) return [add, ...progress.settle];
    progress.roster.push({ member, learner, state: 'unstarted' });
    if (replacing?.leader && progress.requires.includes('joined-by-snapshot'))
      progress.senders.set(member, replacing.leader);
    const noted = `members[${n}]=${member}${learner ? ` learner[${n}]=yes` : ''}`;
    return [add, noted, ...progress.settle];
  },

  promote(progress, { member, via }) {
    const lines = [
      `find_id ${progress.member(member).member} ${via}`,
      progress.request(['ctl', via, 'member', 'promote', ID]),
    ];
    if (progress.refused !== undefined) return lines;
    progress.member(member).learner = false;
    return [...lines, `unset 'learner[${indexOf(member)}]'`, 'settle'];
  },

  remove(progress, { member, via }) {
    const leaving = progress.member(member);
    const n = indexOf(member);
    const find = `find_id ${member} ${via}`;
    const remove = progress.request(['ctl', via, 'member', 'remove', ID]);
    if (progress.refused !== undefined) return [find, remove];
    progress.roster = progress.roster.filter((it) => it !== leaving);
    const isUp = leaving.state === 'running' || leaving.state === 'paused';
    return [
      find,
      `unset 'members[${n}]' 'running[${n}]'`,
      remove,
      ...(isUp ? [`crash ${member}`] : []),
      ...progress.settle,
    ];
  },

  'remove-stranger': (_, { via }) => [`remove_stranger ${via}`, 'settle'],

  'update-peer-url'(progress, { member, via }) {
    const n = indexOf(member);
    // An initial member works its id out from its peer URLs, so one that moves before its start must join.
    const joins = progress.member(member).state === 'unstarted';
    return [
      `find_id ${member} ${via}`,
      `address[${n}]=${++progress.lastAddress}${joins ? ` initial[${n}]='' state[${n}]=''` : ''}`,
      progress.request(['ctl', via, 'member', 'update', ID, peerUrlsOf(member)]),
      'settle',
    ];
  },

  'move-leader'(progress, { member }) {
    const move = progress.request(['ctl', code('"$leader"'), 'move-leader', ID]);
    return [
      "await 'a leader' find_leader",
      `find_id ${member} "$leader"`,
      `[[ $leader == ${member} ]] || ${move}`,
      'settle',
    ];
  },
};
