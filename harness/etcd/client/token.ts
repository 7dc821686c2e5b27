// etcd3's own authenticator opens a channel for each login and never closes it, ignores our gRPC
// options, and logs in again without end while a token is refused. This stands in for it.
import { promisify } from 'node:util';
import type { ICallable } from 'etcd3';
import { messageOf } from '../../util/errors.ts';

type Pool = ICallable<unknown>;
type UnaryCall = (
  request: unknown,
  metadata: unknown,
  options: object,
  done: (error: unknown, reply: unknown) => void,
) => void;

const STALE_TOKEN = /etcdserver: (invalid auth token|revision of auth store is old)$/;

/**
 * Has every call of an etcd3 pool carry a token. A login is a raft entry and a bcrypt round, so a
 * token is kept until etcd refuses it. A refused call was not applied: it is sent once more.
 */
export function sendTokens(pool: Pool, logIn: () => Promise<string>): void {
  const connect = pool.withConnection.bind(pool);
  let kept: Promise<string> | undefined;

  const forget = (token: Promise<string>): void => {
    if (kept === token) kept = undefined;
  };
  const currentToken = (): Promise<string> => {
    const token = (kept ??= logIn());
    token.catch(() => forget(token));
    return token;
  };
  const connectWith =
    (token: Promise<string>): Pool['withConnection'] =>
    async (service, use) => {
      const value = await token;
      return connect(service, (connection) => {
        connection.metadata.set('token', value);
        return use(connection);
      });
    };

  pool.withConnection = (service, use) => connectWith(currentToken())(service, use);
  pool.exec = async <Reply>(...[service, method, params, options]: Parameters<Pool['exec']>) => {
    const send = (token: Promise<string>): Promise<Reply> =>
      connectWith(token)(service, ({ client, metadata }) => {
        const call = promisify((Reflect.get(client, method) as UnaryCall).bind(client));
        const defaults = pool.callOptionsFactory as (context: { isStream: boolean }) => object;
        return call(params, metadata, options ?? defaults({ isStream: false })) as Promise<Reply>;
      });
    const token = currentToken();
    try {
      return await send(token);
    } catch (error) {
      if (!STALE_TOKEN.test(messageOf(error))) throw error;
      forget(token);
      return send(currentToken());
    }
  };
}
