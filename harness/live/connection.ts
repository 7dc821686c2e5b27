import * as z from 'zod';
import { Client } from '../etcd/client/client.ts';
import { type Endpoint, urlOf } from '../etcd/client/endpoint.ts';
import { EtcdError } from '../etcd/client/errors.ts';
import { HttpPort } from '../etcd/client/http.ts';
import type { Body } from '../model/api/body.ts';
import type { Access } from './access.ts';

/**
 * The only calls that are made on a user's cluster, besides a login and a snapshot. None adds a raft
 * entry. That rules out Alarm, AuthStatus, UserList and RoleList, and `/health` too.
 */
type ReadOnlyRpc = 'Status' | 'MemberList' | 'HashKV' | 'Range';
type ReadOnlyPath = '/version' | '/metrics' | '/debug/vars' | '/v2/keys/';

/** A reply leaves out whatever is zero, false or empty. */
export const integer = z.coerce.number().default(0);

/** A call that reads the whole store may take this many times as long as a light one. */
const HEAVY_FACTOR = 24;

/** One endpoint of a user's cluster. Every call has a deadline, and fails with an `EtcdError`. */
export class Connection {
  readonly url: string;
  private readonly http: HttpPort;
  private readonly anonymous: Client;
  private readonly loggedIn?: Client;
  private client: Client;

  /** A learner takes no login, so it needs a token that `borrowToken` gets from a voter. */
  constructor(
    endpoint: Endpoint,
    private readonly access: Access,
    borrowToken: () => Promise<string>,
  ) {
    this.url = urlOf(endpoint.address, endpoint.tls !== undefined);
    this.http = new HttpPort(endpoint);
    this.client = this.anonymous = new Client(endpoint);
    const logIn = () =>
      this.newToken().catch((error: unknown) => {
        if (says(error, 'not supported for learner')) return borrowToken();
        throw error;
      });
    this.loggedIn = access.login && new Client(endpoint, { logIn });
  }

  /** Makes later calls as the user, if there is one. If the login fails, they are made as nobody. */
  async logIn(isLeaderless: boolean): Promise<void> {
    // A login needs a quorum, and would only hang without one.
    if (this.loggedIn && isLeaderless) throw new EtcdError('a login needs a quorum', 'unsent');
    try {
      // A token is kept, so only the first of these adds a raft entry.
      await this.loggedIn?.tokens?.use(() => Promise.resolve());
      this.client = this.loggedIn ?? this.anonymous;
    } catch (error) {
      this.client = this.anonymous;
      if (!says(error, 'authentication is not enabled')) throw error;
    }
  }

  async newToken(): Promise<string> {
    const { login, commandMs } = this.access;
    const body = { name: login?.username, password: login?.password };
    const { token } = await this.anonymous.send('Authenticate', body, commandMs);
    return typeof token === 'string' ? token : '';
  }

  async ask<T>(rpc: ReadOnlyRpc, body: Body, reply: z.ZodType<T>, isHeavy = false): Promise<T> {
    const timeoutMs = this.access.commandMs * (isHeavy ? HEAVY_FACTOR : 1);
    const answer = await this.client.send(rpc, body, timeoutMs);
    return parsed(rpc, () => reply.parse(answer));
  }

  async get<T>(path: ReadOnlyPath, parse: (body: string) => T): Promise<T> {
    const timeoutMs = path === '/version' ? this.access.dialMs : this.access.commandMs;
    const body = await this.http.get(path, { timeoutMs });
    return parsed(`GET ${path}`, () => parse(body));
  }

  saveStore(file: string): Promise<void> {
    return this.client.saveDatabase(file);
  }

  close(): void {
    for (const it of [this.http, this.anonymous, this.loggedIn]) it?.close();
  }
}

export function says(error: unknown, words: string): boolean {
  return error instanceof EtcdError && error.message.includes(words);
}

function parsed<T>(call: string, parse: () => T): T {
  try {
    return parse();
  } catch {
    throw new EtcdError(`${call} gave a reply that cannot be read`, 'refused');
  }
}
