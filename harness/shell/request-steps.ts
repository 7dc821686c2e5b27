// The commands of the steps that ask something of one member.
import type { MemberName } from '../model/member.ts';
import { ROOT } from '../model/steps/requests.ts';
import { callCommands } from './call.ts';
import type { StepCommands } from './cluster-steps.ts';
import { Inexpressible, PASSWORD, type Progress } from './progress.ts';
import { code, command, type Word } from './words.ts';

const keyOf = (number: number): string => `/etcd-repro/keys/${String(number).padStart(6, '0')}`;
const leasedKeyOf = (id: number): string => `/etcd-repro/leases/${id}`;

interface Caller {
  member: MemberName;
  as?: string;
}

/** A step of several calls that is to be refused ends with its first. */
function etcdctl(progress: Progress, { member, as }: Caller, ...calls: Word[][]): string[] {
  const sent = progress.refused === undefined ? calls : calls.slice(0, 1);
  return [...sent.map((it) => progress.request(['ctl', member, ...it], as)), ...progress.settle];
}

function http(progress: Progress, member: MemberName, path: string, ...flags: Word[]): string[] {
  const url = code(`"\${client[${member.slice(1)}]}"${command(path)}`);
  return [progress.request(['http', ...flags, url]), ...progress.settle];
}

function addUser(name: string, role?: string): Word[][] {
  const grant = role === undefined ? [] : [['user', 'grant-role', name, role]];
  return [['user', 'add', `${name}:${PASSWORD}`], ...grant];
}

export const REQUEST_STEPS: StepCommands = {
  call: callCommands,

  put(progress, { member, count, size, as }) {
    const first = progress.keysIssued + 1;
    progress.keysIssued += count;
    progress.hasData = true;
    if (progress.refused !== undefined) {
      const value = size ? `"$(printf %${size}s '')"` : 'value';
      return [
        `input=${value} ${progress.request(['ctl', member, 'put', keyOf(first)], as)}`,
        ...progress.settle,
      ];
    }
    const { keys } = progress.stored;
    const numbers = Array.from({ length: count }, (_, index) => first + index);
    progress.store({ keys: keys && [...keys, ...numbers] });
    const put = command('put_keys', member, first, progress.keysIssued, ...(size ? [size] : []));
    return [as ? `${progress.login(as)} ${put}` : put, 'settle'];
  },

  delete(progress, action) {
    const { keys } = progress.stored;
    if (!keys) throw new Inexpressible('it is not certain which keys there are by then');
    const doomed = keys.slice(-(action.count ?? Infinity));
    progress.store({ keys: keys.slice(0, keys.length - doomed.length) });
    return etcdctl(progress, action, ...doomed.map((it) => ['del', keyOf(it)]));
  },

  compact(progress, action) {
    const compact = ['compaction', code('"$revision"'), '--physical'];
    return [`find_revision ${action.member}`, ...etcdctl(progress, action, compact)];
  },

  disarm(progress, action) {
    progress.store({ isFull: false });
    return etcdctl(progress, action, ['alarm', 'disarm']);
  },

  snapshot(progress, { member }) {
    progress.hasData = true;
    return [`force_snapshot ${member}`, 'settle'];
  },

  backup(progress, action) {
    const { stored, passwords, refused } = progress;
    if (refused === undefined) progress.backup = { stored, passwords: new Map(passwords) };
    return etcdctl(progress, action, ['snapshot', 'save', 'backup.db']);
  },

  'await-log': (_, { text }) => [
    command('await', `a log line with "${text}"`, 'any_has_logged', text),
  ],

  'enable-auth'(progress, action) {
    const calls = [['role', 'add', ROOT], ...addUser(ROOT, ROOT), ['auth', 'enable']];
    progress.store({ hasAuth: true });
    const lines = etcdctl(progress, action, ...calls);
    return progress.refused === undefined ? [...lines, progress.login(ROOT)] : lines;
  },

  'add-role': (progress, action) => etcdctl(progress, action, ['role', 'add', action.name]),

  permit: (progress, { member, role, prefix }) =>
    etcdctl(progress, { member }, [
      ...['role', 'grant-permission', '--prefix', '--'],
      ...[role, 'readwrite', prefix],
    ]),

  'add-user': (progress, action) => etcdctl(progress, action, ...addUser(action.name, action.role)),

  'change-password'(progress, { member, user }) {
    const password = command(progress.passwords.get(user) ?? PASSWORD);
    const change = progress.request(['ctl', member, 'user', 'passwd', user, '--interactive=false']);
    return [`input=${password} ${change}`, 'settle'];
  },

  login: (progress, { member, user }) => [progress.request(['log_in', member], user)],

  'grant-lease'(progress, { member, id, ttl }) {
    // etcdctl cannot choose a lease's id.
    const json = JSON.stringify({ ID: id, TTL: ttl });
    const grant = progress.request(['call', member, 'lease/grant', json]);
    if (progress.refused !== undefined) return [grant];
    progress.hasData = true;
    progress.leaseSeconds.set(id, ttl);
    const put = ['put', leasedKeyOf(id), 'leased', `--lease=${id.toString(16)}`];
    return [grant, ...etcdctl(progress, { member }, put)];
  },

  'check-lease'(progress, { member, id }) {
    const ask = progress.request(['ctl', member, 'lease', 'timetolive', '--', id.toString(16)]);
    if (progress.refused !== undefined) return [ask];
    return [ask, `[[ $reply == *'with TTL('[1-9]* ]] || fail 'Lease ${id} is not alive:' "$reply"`];
  },

  'await-expiry': (progress, { id }) => [
    `patience=$((patience + ${progress.leaseSeconds.get(id) ?? 0})) ` +
      command('await', `the key of lease ${id} to go`, 'key_is_gone', leasedKeyOf(id)),
  ],

  status: (progress, action) => etcdctl(progress, action, ['endpoint', 'status']),
  'member-list': (progress, action) => etcdctl(progress, action, ['member', 'list']),
  'alarm-list': (progress, action) => etcdctl(progress, action, ['alarm', 'list']),
  'auth-status': (progress, action) => etcdctl(progress, action, ['auth', 'status']),

  health: (progress, { member }) => http(progress, member, '/health'),

  v2: (progress, { member, path, method, body }) =>
    http(progress, member, `/v2${path}`, '-X', method, ...(body ? ['--data-raw', body] : [])),
};
