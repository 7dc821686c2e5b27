import type { Etcd3 } from 'etcd3';
import { type Client, endOf, type Login } from '../../etcd/client/client.ts';
import { unlessItSays } from '../../etcd/client/errors.ts';
import type { Item } from '../../model/observation.ts';
import type { ActionOf } from '../../model/plan.ts';
import { ROOT } from '../../model/steps/requests.ts';
import type { Cluster, Handler } from '../cluster.ts';
import { awaitAgreement } from '../conditions.ts';
import type { Member } from '../member.ts';

/** A password that is good for this attempt alone. */
export function loginOf(cluster: Cluster, username: string): Login {
  return { username, password: cluster.passwords.get(username) ?? cluster.password };
}

/** The member's client for the user that a step names, or else the harness's own. */
export function clientFor(cluster: Cluster, member: Member, user?: string): Client {
  return user === undefined ? member.client : member.clientAs(loginOf(cluster, user));
}

/** Each of these changes can be sent again: at worst, etcd says that it has been made. */
async function change(
  cluster: Cluster,
  via: Member,
  wanted: string,
  what: Item,
  send: (auth: Etcd3['auth']) => Promise<unknown>,
): Promise<void> {
  const attempt = (): Promise<unknown> =>
    via.client.call(({ auth }) => send(auth)).catch(unlessItSays('already exists'));
  await cluster.until(wanted, attempt, via);
  cluster.ledger.acknowledge({ what });
  await awaitAgreement(cluster);
}

export function addRole(
  cluster: Cluster,
  { member, name }: Omit<ActionOf<'add-role'>, 'do'>,
): Promise<void> {
  return change(cluster, cluster.member(member), `the role ${name}`, { kind: 'role', name }, (it) =>
    it.roleAdd({ name }),
  );
}

export async function addUser(
  cluster: Cluster,
  { member, name, role }: Omit<ActionOf<'add-user'>, 'do'>,
): Promise<void> {
  const via = cluster.member(member);
  const { password } = loginOf(cluster, name);
  // With no options at all, early 3.4 stores no password.
  const user = { name, password, options: { no_password: false } };
  await change(cluster, via, `the user ${name}`, { kind: 'user', name }, (it) => it.userAdd(user));
  if (role === undefined) return;
  const item = { kind: 'user-role', name, detail: role } as const;
  await change(cluster, via, `${name}'s role`, item, (it) =>
    it.userGrantRole({ user: name, role }),
  );
}

export const permit: Handler<'permit'> = (cluster, { member, role, prefix }) => {
  const range = { key: Buffer.from(prefix), range_end: endOf(prefix) };
  const item = { kind: 'permission', name: role, detail: prefix } as const;
  return change(cluster, cluster.member(member), `a permission for ${role}`, item, (it) =>
    it.roleGrantPermission({ name: role, perm: { permType: 'Readwrite', ...range } }),
  );
};

export const changePassword: Handler<'change-password'> = async (
  cluster,
  { member, user: name },
) => {
  const via = cluster.member(member);
  const { password } = loginOf(cluster, name);
  const send = () => via.client.call(({ auth }) => auth.userChangePassword({ name, password }));
  await cluster.until(`a password for ${name}`, send, via);
  await awaitAgreement(cluster);
};

export const enableAuth: Handler<'enable-auth'> = async (cluster, { member }) => {
  const via = cluster.member(member);
  await addRole(cluster, { member, name: ROOT });
  await addUser(cluster, { member, name: ROOT, role: ROOT });
  // If an attempt that seemed lost went through, the next is refused for want of a token.
  const enable = (): Promise<unknown> =>
    via.client.call(({ auth }) => auth.authEnable()).catch(unlessItSays('user name is empty'));
  await cluster.until('authentication to be enabled', enable, via);
  cluster.login = loginOf(cluster, ROOT);
  cluster.ledger.acknowledge({ what: { kind: 'auth', name: '' } });
  await awaitAgreement(cluster);
};

export const logIn: Handler<'login'> = (cluster, { member, user }) =>
  logInOn(cluster, cluster.member(member), user);

export async function logInOn(cluster: Cluster, member: Member, user: string): Promise<void> {
  const send = () => member.clientAs(undefined).logIn(loginOf(cluster, user));
  await cluster.until(`${user} to log in`, send, member);
}
