import { createWriteStream } from 'node:fs';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Etcd3, IRangeRequest } from 'etcd3';
import type { Body } from '../../model/api/body.ts';
import { type RpcName, RPCS } from '../../model/api/rpcs.ts';
import { idFromDecimal, idToDecimal, type MemberId, type MemberName } from '../../model/member.ts';
import type { Minor } from '../../model/version.ts';
import { blobIn, decode, encode } from './codec.ts';
import { type Endpoint, hostOf, urlOf } from './endpoint.ts';
import { EtcdError, fromGrpc } from './errors.ts';
import {
  keepOneConnection,
  loadEtcd3,
  sendTokens,
  type Stream,
  useTls,
  withStub,
} from './etcd3.ts';
import { type Hash, HashReply } from './probes.ts';
import { type Credentials, Tokens } from './tokens.ts';

export interface MemberStatus {
  id: MemberId;
  leader?: MemberId;
  term: number;
  revision: number;
  committed: number;
  applied: number;
}

export interface Login {
  username: string;
  password: string;
}

export interface ApiStream {
  write(body: Body): void;
  /** Says that no more requests follow. */
  end(): void;
  /** Gives nothing once etcd has ended the stream. */
  next(): Promise<Body | undefined>;
  cancel(): void;
}

const asIs = (bytes: Buffer): Buffer => bytes;

/** A raft proposal can be dropped without a word; after this long, ask again. */
const PROPOSAL_MS = 3000;
const RENEWAL_MS = 1000;
const READ_MS = 10_000;
const STREAM_MS = 600_000;

/** gRPC calls to one member. Each is sent once, has a deadline, and fails with an `EtcdError`. */
export class Client {
  /** Absent for a client that calls as nobody. */
  readonly tokens?: Tokens;
  private readonly etcd: Etcd3;
  private readonly member?: MemberName;
  private readonly streams = new Set<Stream>();
  private readonly disconnect: () => void;
  private closed = false;

  /** With credentials, every call is made as their user. */
  constructor({ address, tls, member }: Endpoint, credentials?: Credentials) {
    this.tokens = credentials && new Tokens(credentials);
    this.member = member;
    const { Etcd3, noop } = loadEtcd3();
    this.etcd = new Etcd3({
      hosts: urlOf(address, tls !== undefined),
      // By default etcd3 sends a write up to four times, and then refuses all calls for 5 s.
      faultHandling: { global: noop, host: () => noop },
      defaultCallOptions: ({ isStream }) => (isStream ? {} : within(PROPOSAL_MS)),
      grpcOptions: {
        'grpc.enable_http_proxy': 0,
        'grpc.enable_channelz': 0,
        // A shared connection would carry its backoff over to the member's next start.
        'grpc.use_local_subchannel_pool': 1,
        'grpc.initial_reconnect_backoff_ms': 50,
        'grpc.max_reconnect_backoff_ms': 500,
        'grpc.max_receive_message_length': -1,
        // TLS forbids an IP address as the server's name. `useTls` still verifies the real host.
        ...(tls && isIP(hostOf(address)) && { 'grpc.ssl_target_name_override': 'localhost' }),
      },
    });
    if (tls) useTls(this.etcd, hostOf(address), tls);
    this.disconnect = keepOneConnection(this.etcd);
    if (this.tokens) sendTokens(this.etcd, this.tokens);
  }

  /** Any call of etcd3's, with this class's errors. */
  async call<T>(send: (etcd: Etcd3) => Promise<T>): Promise<T> {
    try {
      return await send(this.etcd);
    } catch (error) {
      throw this.closed
        ? new EtcdError('the member is gone', 'uncertain')
        : fromGrpc(error, this.member);
    }
  }

  /** Opens a stream that `close` will cancel, since etcd delays its shutdown for open ones. */
  async stream<T>(open: (etcd: Etcd3) => Promise<T>): Promise<T & Stream> {
    // A stream cannot log in again, so a call goes first that renews a token which has expired.
    if (this.tokens) await this.readLocal('/etcd-repro/none', RENEWAL_MS).catch(() => undefined);
    // etcd3's types hide that its streams are Node's.
    const stream = (await this.call(open)) as T & Stream;
    this.streams.add(stream);
    return stream.on('error', () => undefined).once('status', () => this.streams.delete(stream));
  }

  /** Any unary call of etcd's API, with every field that etcd has. */
  async send(rpc: RpcName, body: Body, timeoutMs = READ_MS): Promise<Body> {
    const { service, request, response } = RPCS[rpc];
    const reply = await this.call((etcd) =>
      withStub(
        etcd,
        (stub, metadata) =>
          new Promise((resolve, reject) =>
            stub.makeUnaryRequest(
              `/${service}/${rpc}`,
              asIs,
              asIs,
              encode(request, body),
              metadata,
              within(timeoutMs),
              (error, bytes) => (error ? reject(error) : resolve(bytes)),
            ),
          ),
      ),
    );
    return decode(response, reply as Buffer);
  }

  /** Any streaming call of etcd's API. Its replies end with an `EtcdError` if the call fails. */
  async open(rpc: RpcName, timeoutMs: number): Promise<ApiStream> {
    const { request, response } = RPCS[rpc];
    const stream = await this.openRaw(rpc, timeoutMs);
    const chunks = stream[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>;
    return {
      write: (body) => void stream.write(encode(request, body)),
      end: () => void stream.end(),
      next: async () => {
        const { value } = await this.call(() => chunks.next());
        return value && decode(response, value);
      },
      cancel: () => stream.cancel(),
    };
  }

  async status(timeoutMs = READ_MS): Promise<MemberStatus> {
    const reply = await this.call((etcd) => etcd.maintenance.status(within(timeoutMs)));
    return {
      id: idFromDecimal(reply.header.member_id),
      leader: reply.leader === '0' ? undefined : idFromDecimal(reply.leader),
      term: Number(reply.raftTerm),
      revision: Number(reply.header.revision),
      committed: Number(reply.raftIndex),
      // Before 3.4 there is one index, and it is the applied one.
      applied: Number(reply.raftAppliedIndex) || Number(reply.raftIndex),
    };
  }

  /** Gives a token, which every member that applies the login will take. */
  async logIn({ username: name, password }: Login): Promise<string> {
    return (await this.call((etcd) => etcd.auth.authenticate({ name, password }))).token;
  }

  async addMember(peerURLs: string[], isLearner: boolean): Promise<MemberId> {
    const { member } = await this.call((etcd) => etcd.cluster.memberAdd({ peerURLs, isLearner }));
    return idFromDecimal(member.ID);
  }

  async promoteMember(id: MemberId): Promise<void> {
    await this.call((etcd) => etcd.cluster.memberPromote({ ID: idToDecimal(id) }));
  }

  async updateMember(id: MemberId, peerURLs: string[]): Promise<void> {
    await this.call((etcd) => etcd.cluster.memberUpdate({ ID: idToDecimal(id), peerURLs }));
  }

  async removeMember(id: MemberId): Promise<void> {
    await this.call((etcd) => etcd.cluster.memberRemove({ ID: idToDecimal(id) }));
  }

  /** Only the leader takes this call. */
  async moveLeader(id: MemberId): Promise<void> {
    await this.call((etcd) => etcd.maintenance.moveLeader({ targetID: idToDecimal(id) }));
  }

  async enableDowngrade(version: Minor): Promise<void> {
    const { DowngradeAction } = loadEtcd3();
    await this.call((etcd) =>
      etcd.maintenance.downgrade({ action: DowngradeAction.Enable, version }),
    );
  }

  async cancelDowngrade(): Promise<void> {
    const { DowngradeAction } = loadEtcd3();
    await this.call((etcd) => etcd.maintenance.downgrade({ action: DowngradeAction.Cancel }));
  }

  /** Gives its revision. */
  async put(key: string, value: string, timeoutMs = PROPOSAL_MS): Promise<number> {
    const request = { key: Buffer.from(key), value: Buffer.from(value) };
    return Number(
      (await this.call((etcd) => etcd.kv.put(request, within(timeoutMs)))).header.revision,
    );
  }

  /** What this member itself holds under a prefix, without asking the leader. */
  readLocal(prefix: string, timeoutMs = READ_MS): Promise<Map<string, string>> {
    return this.range(prefix, { serializable: true }, timeoutMs);
  }

  /** The same, with every value empty. */
  keysLocal(prefix: string, timeoutMs: number): Promise<Map<string, string>> {
    return this.range(prefix, { serializable: true, keys_only: true }, timeoutMs);
  }

  async defragment(): Promise<void> {
    await this.call((etcd) => etcd.maintenance.defragment(within(STREAM_MS)));
  }

  /** A linearizable read of all under a prefix. */
  read(prefix: string, timeoutMs = PROPOSAL_MS): Promise<Map<string, string>> {
    return this.range(prefix, {}, timeoutMs);
  }

  /** By default at its latest revision, which unlike an earlier one cannot have been compacted. */
  async hash(timeoutMs: number, revision = 0): Promise<Hash> {
    return HashReply.parse(await this.send('HashKV', { revision }, timeoutMs));
  }

  /** The ids of the leases that this member has loaded. */
  async leases(timeoutMs: number): Promise<string[]> {
    const { leases } = await this.call((etcd) => etcd.leaseClient.leaseLeases(within(timeoutMs)));
    return leases.map((it) => it.ID);
  }

  /** Saves the member's database with its checksum, as `etcdctl snapshot save` does. */
  async saveDatabase(file: string): Promise<void> {
    const stream = await this.openRaw('Snapshot', STREAM_MS);
    stream.end(encode('Empty', {}));
    const blobs = stream.map(blobIn);
    await this.call(() => pipeline(blobs, createWriteStream(file, { mode: 0o600 })));
  }

  private openRaw(rpc: RpcName, timeoutMs: number): Promise<Duplex & Stream> {
    const path = `/${RPCS[rpc].service}/${rpc}`;
    return this.stream((etcd) =>
      withStub(etcd, (stub, metadata) =>
        stub.makeBidiStreamRequest(path, asIs, asIs, metadata, within(timeoutMs)),
      ),
    );
  }

  private async range(
    prefix: string,
    options: IRangeRequest,
    timeoutMs: number,
  ): Promise<Map<string, string>> {
    const request = { key: Buffer.from(prefix), range_end: endOf(prefix), ...options };
    const { kvs } = await this.call((etcd) => etcd.kv.range(request, within(timeoutMs)));
    return new Map(kvs.map(({ key, value }) => [key.toString(), value.toString()]));
  }

  close(): void {
    this.closed = true;
    for (const stream of this.streams) stream.cancel();
    this.disconnect();
  }
}

/** The first key after all those with a prefix. */
export function endOf(prefix: string): Buffer {
  return Buffer.from(
    prefix.slice(0, -1) + String.fromCharCode(prefix.charCodeAt(prefix.length - 1) + 1),
  );
}

export function within(timeoutMs: number): { deadline: number } {
  return { deadline: Date.now() + timeoutMs };
}
