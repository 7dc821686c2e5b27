import type { Etcd3 } from 'etcd3';
import { endOf, type Login } from '../../etcd/client.ts';
import { EtcdError } from '../../etcd/errors.ts';
import type { ActionOf } from '../../model/plan.ts';
import { ROOT } from '../../model/requests.ts';
import type { Cluster } from '../cluster.ts';
import { awaitAgreement } from '../conditions.ts';
import type { Member } from '../member.ts';

/** A password that is good for this try alone. */
export function loginOf(cluster: Cluster, username: string): Login {
  return { username, password: cluster.password };
}

/** Each of these changes can be sent again: at worst, etcd says that it has been made. */
async function change(
  cluster: Cluster,
  via: Member,
  wanted: string,
  send: (auth: Etcd3['auth']) => Promise<unknown>,
): Promise<void> {
  const attempt = (): Promise<unknown> =>
    via.client
      .call(({ auth }) => send(auth))
      .catch((error: unknown) => {
        if (!(error instanceof EtcdError && error.message.endsWith('already exists'))) throw error;
      });
  await cluster.until(wanted, attempt, via);
  await awaitAgreement(cluster);
}

export function addRole(
  cluster: Cluster,
  { member, name }: Omit<ActionOf<'add-role'>, 'do'>,
): Promise<void> {
  return change(cluster, cluster.member(member), `the role ${name}`, (it) => it.roleAdd({ name }));
}

export async function addUser(
  cluster: Cluster,
  { member, name, role }: Omit<ActionOf<'add-user'>, 'do'>,
): Promise<void> {
  const via = cluster.member(member);
  const { password } = loginOf(cluster, name);
  // With no options at all, early 3.4 stores no password.
  const user = { name, password, options: { no_password: false } };
  await change(cluster, via, `the user ${name}`, (it) => it.userAdd(user));
  if (role === undefined) return;
  await change(cluster, via, `${name}'s role`, (it) => it.userGrantRole({ user: name, role }));
}

export function permit(
  cluster: Cluster,
  { member, role, prefix }: ActionOf<'permit'>,
): Promise<void> {
  const range = { key: Buffer.from(prefix), range_end: endOf(prefix) };
  return change(cluster, cluster.member(member), `a permission for ${role}`, (it) =>
    it.roleGrantPermission({ name: role, perm: { permType: 'Readwrite', ...range } }),
  );
}

export async function enableAuth(
  cluster: Cluster,
  { member }: ActionOf<'enable-auth'>,
): Promise<void> {
  const via = cluster.member(member);
  await addRole(cluster, { member, name: ROOT });
  await addUser(cluster, { member, name: ROOT, role: ROOT });
  const enable = (): Promise<unknown> =>
    via.client
      .call(({ auth }) => auth.authEnable())
      .catch((error: unknown) => {
        // An attempt that seemed lost went through, so this one lacks a token.
        if (!(error instanceof EtcdError && error.message.endsWith('name is empty'))) throw error;
      });
  await cluster.until('authentication to be enabled', enable, via);
  cluster.login = loginOf(cluster, ROOT);
  await awaitAgreement(cluster);
}

export async function logIn(cluster: Cluster, { member, user }: ActionOf<'login'>): Promise<void> {
  const via = cluster.member(member);
  const attempt = (): Promise<string> => via.clientAs(undefined).logIn(loginOf(cluster, user));
  await cluster.until(`${user} to log in`, attempt, via);
}
