// Every reach into etcd3's private parts. test/e2e/etcd3.test.ts fails if a new version moves them.
import { createRequire } from 'node:module';
import type { Duplex, Readable } from 'node:stream';
import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import { promisify } from 'node:util';
import type * as cockatiel from 'cockatiel';
import type * as etcd3 from 'etcd3';
import type { ClientTls } from './endpoint.ts';
import type { Tokens } from './tokens.ts';

type Etcd3 = etcd3.Etcd3;
type Pool = etcd3.ICallable<unknown>;
export type Stream = Readable & { cancel(): void };

type Library = typeof etcd3 & Pick<typeof cockatiel, 'noop'>;

let library: Library | undefined;

/** It takes a quarter of a second, which is best spent while a new cluster holds its election. */
export function loadEtcd3(): Library {
  const require = createRequire(import.meta.url);
  return (library ??= {
    ...(require('etcd3') as typeof etcd3),
    noop: (require('cockatiel') as typeof cockatiel).noop,
  });
}

function poolOf(etcd: Etcd3): Pool {
  return (etcd as unknown as { pool: Pool }).pool;
}

interface Host {
  channelCredentials: unknown;
  channelOptions: object;
  getServiceClient(name: string): { getChannel(): { close(): void } };
  resetAllServices(): void;
}

function hostOf(etcd: Etcd3): Host {
  return (poolOf(etcd) as unknown as { hosts: [Host] }).hosts[0];
}

interface Grpc {
  credentials: { createSsl(ca: unknown, key: unknown, cert: unknown, options: object): unknown };
}

/** etcd3's own options cannot say how the server's certificate is to be verified. */
export function useTls(etcd: Etcd3, serverName: string, tls: ClientTls): void {
  // gRPC accepts only credentials of its own making, so this must be the copy that etcd3 loads.
  const fromEtcd3 = createRequire(createRequire(import.meta.url).resolve('etcd3'));
  const { credentials } = fromEtcd3('@grpc/grpc-js') as Grpc;
  hostOf(etcd).channelCredentials = credentials.createSsl(tls.ca, tls.key, tls.cert, {
    rejectUnauthorized: tls.rejectUnauthorized ?? true,
    checkServerIdentity: (_: string, cert: PeerCertificate) =>
      checkServerIdentity(serverName, cert),
  });
}

/**
 * Has all calls share one connection, which outlives their errors. etcd3 opens one for each service,
 * and closes them all whenever a call times out. On a busy machine the next call then times out
 * while it connects, and so does every call after it. Gives a function that closes the connection.
 */
export function keepOneConnection(etcd: Etcd3): () => void {
  const host = hostOf(etcd);
  const channel = host.getServiceClient('KV').getChannel();
  host.channelOptions = { channelOverride: channel };
  host.resetAllServices = () => undefined;
  return () => channel.close();
}

type Codec = (bytes: Buffer) => Buffer;

/** A gRPC client, which can make any call on its connection. */
export interface Stub {
  makeUnaryRequest(path: string, ...rest: [Codec, Codec, ...Parameters<UnaryCall>]): void;
  makeBidiStreamRequest(path: string, ...rest: [Codec, Codec, unknown, object]): Duplex & Stream;
}

/** Lends etcd3's connection and token, for the calls and fields that etcd3 itself lacks. */
export function withStub<T>(
  etcd: Etcd3,
  use: (stub: Stub, metadata: unknown) => T,
): Promise<Awaited<T>> {
  return poolOf(etcd).withConnection('KV', ({ client, metadata }) =>
    use(client as unknown as Stub, metadata),
  ) as Promise<Awaited<T>>;
}

type UnaryCall = (
  request: unknown,
  metadata: unknown,
  options: object,
  done: (error: Error | null, reply: unknown) => void,
) => void;

/**
 * Has every call carry a token. etcd3's own authenticator never closes its channels, ignores our
 * gRPC options, and logs in without end while a token is refused. A login is a raft entry and a
 * bcrypt round, so a token is kept until etcd refuses it.
 */
export function sendTokens(etcd: Etcd3, tokens: Tokens): void {
  const pool = poolOf(etcd);
  const connect = pool.withConnection.bind(pool);
  pool.withConnection = (service, use) =>
    tokens.use((token) =>
      connect(service, (connection) => {
        connection.metadata.set('token', token);
        return use(connection);
      }),
    );
  pool.exec = <Reply>(...[service, method, params, options]: Parameters<Pool['exec']>) =>
    pool.withConnection(service, ({ client, metadata }) => {
      const call = promisify((Reflect.get(client, method) as UnaryCall).bind(client));
      const defaults = pool.callOptionsFactory as (context: { isStream: boolean }) => object;
      return call(params, metadata, options ?? defaults({ isStream: false })) as Promise<Reply>;
    });
}
