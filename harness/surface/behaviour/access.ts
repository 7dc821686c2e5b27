// Whom a member lets in: by a token that should have lapsed, or by a certificate.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { enableAuth } from '../../engine/actions/auth.ts';
import type { Cluster } from '../../engine/cluster.ts';
import { writeCertificates } from '../../etcd/certificates.ts';
import type { Client } from '../../etcd/client/client.ts';
import type { ClientTls } from '../../etcd/client/endpoint.ts';
import { EtcdError } from '../../etcd/client/errors.ts';
import { HttpPort, Silence } from '../../etcd/client/http.ts';
import type { Body } from '../../model/api/body.ts';
import type { RpcName } from '../../model/api/rpcs.ts';
import { ROOT } from '../../model/steps/requests.ts';
import { CALL } from '../cluster.ts';
import { answerTo, type Experiment, first, send, type Series } from './experiment.ts';

const [USER, ROLE, KEY] = ['alice', 'reader', '/guarded'];
const PASSWORD = 'a password in plain text';
const QUICK_LOGINS = { 'bcrypt-cost': '4' };

/** A client that keeps this token, whatever etcd says of it. */
function holding(cluster: Cluster, token: string): Client {
  const logIn = () => Promise.resolve(token);
  return first(cluster).connection.grpc({ name: token, password: '', logIn });
}

const readAs = (client: Client): Promise<Body> =>
  client.send('Range', { key: KEY }, CALL.timeoutMs);

/** Makes the user and its role anew, and gives a client that has just read the key as that user. */
async function logInAsUser(cluster: Cluster): Promise<Client> {
  await answerTo(send(cluster, 'UserDelete', { name: USER }));
  await answerTo(send(cluster, 'RoleDelete', { role: ROLE }));
  await send(cluster, 'RoleAdd', { name: ROLE });
  await send(cluster, 'RoleGrantPermission', { name: ROLE, perm: { key: KEY } });
  await send(cluster, 'UserAdd', { name: USER, password: PASSWORD, options: {} });
  await send(cluster, 'UserGrantRole', { user: USER, role: ROLE });
  const nobody = first(cluster).clientAs(undefined);
  const client = holding(cluster, await nobody.logIn({ username: USER, password: PASSWORD }));
  await readAs(client);
  return client;
}

function readAfter(rpc: RpcName, body: Body): Experiment {
  return {
    title: `the answer to a user's read after ${rpc}`,
    how: `Log in as a user who may read a key, send ${rpc} as root, and read with the old token.`,
    async run(cluster) {
      const client = await logInAsUser(cluster);
      await send(cluster, rpc, body);
      return answerTo(readAs(client));
    },
  };
}

function callAsUser(what: string, call: (client: Client) => Promise<unknown>): Experiment {
  return {
    title: `the answer to ${what} by a user who is not root`,
    how: `Enable authentication, and ask for ${what} as a user who may only read one key.`,
    run: async (cluster) => answerTo(call(await logInAsUser(cluster))),
  };
}

async function passwordInPlainText(cluster: Cluster): Promise<string> {
  const { dbFile, log } = first(cluster);
  await logInAsUser(cluster);
  // A defragmentation writes all that the store holds to its file.
  await send(cluster, 'Defragment');
  if ((await readFile(dbFile)).includes(PASSWORD)) return 'the store';
  return log.lines.some((it) => it.includes(PASSWORD)) ? 'the log' : 'nowhere';
}

export const LOGINS: Series = {
  cluster: () => ({ flags: QUICK_LOGINS }),
  experiments: [
    {
      title: 'the answer to AuthEnable without a root user',
      how: 'Send AuthEnable to a new cluster.',
      run: (cluster) => answerTo(send(cluster, 'AuthEnable')),
    },
    {
      title: 'the answer to a read with a token that etcd never gave',
      how: 'Enable authentication, and read a key with a token of your own making.',
      async run(cluster: Cluster): Promise<string> {
        await enableAuth(cluster, { do: 'enable-auth', member: first(cluster).name });
        return answerTo(readAs(holding(cluster, 'invented.1')));
      },
    },
    readAfter('UserChangePassword', { name: USER, password: 'another' }),
    readAfter('UserDelete', { name: USER }),
    readAfter('UserRevokeRole', { name: USER, role: ROLE }),
    readAfter('RoleRevokePermission', { role: ROLE, key: KEY }),
    readAfter('RoleDelete', { role: ROLE }),
    callAsUser('a snapshot', async (client) => {
      const stream = await client.open('Snapshot', CALL.timeoutMs);
      stream.write({});
      stream.end();
      await stream.next().finally(() => stream.cancel());
    }),
    callAsUser('a transfer of leadership', (client) =>
      client.send('MoveLeader', { targetID: 1 }, CALL.timeoutMs),
    ),
    callAsUser('a promotion', (client) => client.send('MemberPromote', { ID: 1 }, CALL.timeoutMs)),
    {
      title: 'the place where a password shows in plain text',
      how: 'Add a user, log in, and search the `db` file and the log for the password.',
      run: passwordInPlainText,
    },
    {
      title: "the answer to a revocation of root's own role",
      how: 'Enable authentication, and send UserRevokeRole { name: root, role: root }.',
      run: (cluster) => answerTo(send(cluster, 'UserRevokeRole', { name: ROOT, role: ROOT })),
    },
    {
      title: 'the answer to the deletion of root',
      how: 'Enable authentication, and send UserDelete { name: root }.',
      run: (cluster) => answerTo(send(cluster, 'UserDelete', { name: ROOT })),
    },
  ],
};

/** A refused handshake ends in an alert or in a reset, as chance has it, so the two are one outcome. */
async function handshake(address: string, tls: ClientTls): Promise<string> {
  const port = new HttpPort({ address, tls });
  try {
    await port.send('/version', CALL);
    return 'let in';
  } catch (error) {
    if (error instanceof EtcdError && !(error instanceof Silence)) return 'turned away';
    throw error;
  } finally {
    port.close();
  }
}

function caller(who: string, tlsOf: (cluster: Cluster) => Promise<ClientTls>): Experiment {
  return {
    title: `the fate of a caller with ${who}`,
    how: `Start etcd with --client-cert-auth and --peer-client-cert-auth, and get /version from both ports with ${who}.`,
    async run(cluster) {
      const { client, peers } = first(cluster).addresses;
      const tls = { ...(await tlsOf(cluster)), ca: cluster.certificates?.pems.ca };
      const [asClient, asPeer] = await Promise.all(
        [client, ...peers].map((it) => handshake(it.dial, tls)),
      );
      return `${asClient} as a client, ${asPeer} as a peer`;
    },
  };
}

export const CERTIFICATES: Series = {
  cluster: () => ({ tls: true, flags: QUICK_LOGINS }),
  experiments: [
    caller('no certificate', () => Promise.resolve({})),
    caller("another authority's certificate", async ({ site }) => {
      return (await writeCertificates(join(site.folder, 'other'), [])).pems;
    }),
    {
      title: "the answer to a read as the user that a certificate's name gives",
      how: 'Enable authentication, and read a key with a certificate for CN=root and no token.',
      async run(cluster: Cluster): Promise<string> {
        await enableAuth(cluster, { do: 'enable-auth', member: first(cluster).name });
        return answerTo(readAs(first(cluster).clientAs(undefined)));
      },
    },
  ],
};
