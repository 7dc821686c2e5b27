import { setTimeout as delay } from 'node:timers/promises';
import type { IWatchResponse } from 'etcd3';
import type { Cluster } from '../engine/cluster.ts';
import { awaitAgreement } from '../engine/conditions.ts';
import { StepFailure } from '../engine/errors.ts';
import { KEY_PREFIX } from '../engine/ledger.ts';
import type { Member } from '../engine/member.ts';
import { NotYet } from '../engine/wait.ts';
import { endOf } from '../etcd/client/client.ts';
import { EtcdError } from '../etcd/client/errors.ts';

const WRITE_EVERY_MS = 50;
/** A client that gives up on one member soon, and tries the next. */
const WRITE_TIMEOUT_MS = 500;
const RENEW_EVERY_MS = 1000;
const LEASE_SECONDS = 30;
const LEASED_KEY = '/etcd-repro/leased';

/** What an application would be doing during a roll: writing, watching, and holding a lease. */
export class Traffic {
  private readonly written: string[] = [];
  private readonly watched = new Set<string>();
  private lastWriteAt = performance.now();
  private longestOutageMs = 0;
  private turn = 0;
  private watching?: { member: Member; stream: { cancel(): void } };
  private readonly stopping = new AbortController();
  private readonly loops: Promise<unknown>;

  private constructor(
    private readonly cluster: Cluster,
    private readonly lease: string,
    private revision: number,
  ) {
    this.loops = Promise.all([
      this.repeat(WRITE_EVERY_MS, () => this.write()),
      this.repeat(WRITE_EVERY_MS, () => this.watch()),
      this.repeat(RENEW_EVERY_MS, () => this.renew()),
    ]).catch((error: unknown) => cluster.interrupt(error as Error));
  }

  static async start(cluster: Cluster): Promise<Traffic> {
    const { leader, revision } = await awaitAgreement(cluster);
    const lease = await cluster.until('a lease', () =>
      leader.client.call(async (etcd) => {
        const { ID } = await etcd.leaseClient.leaseGrant({ TTL: LEASE_SECONDS });
        await etcd.kv.put({ key: Buffer.from(LEASED_KEY), lease: ID });
        return ID;
      }),
    );
    return new Traffic(cluster, lease, revision);
  }

  /** Stops writing, lets the watch catch up, and records what the application saw. */
  async stop(): Promise<void> {
    const { cluster } = this;
    this.stopping.abort();
    await this.loops;
    if (!cluster.hasQuorum) {
      const text = 'With no quorum, the background watch and lease could not be checked.';
      cluster.emit({ type: 'note', text });
      return;
    }
    // An outage that lasts to the end has no write after it to be measured by.
    this.measureOutage();
    const { leader } = await awaitAgreement(cluster);
    const missed = (): number => this.written.filter((key) => !this.watched.has(key)).length;
    const caughtUp = cluster.until('the watch to deliver every write', async () => {
      await this.watch();
      if (missed() > 0) throw new NotYet(`${missed()} were missing`);
    });
    await caughtUp.catch(() => undefined);
    const leased = await cluster.until('a read', () => leader.client.readLocal(LEASED_KEY), leader);
    cluster.emit({
      type: 'traffic',
      acknowledged: this.written.length,
      longestOutageMs: Math.round(this.longestOutageMs),
      watchMissed: missed(),
      leaseSurvived: leased.size > 0,
    });
    await caughtUp;
    if (leased.size === 0) throw new StepFailure('unmet', 'a lease that was being renewed expired');
  }

  /** Like any client, it takes a failed call in its stride. */
  private async repeat(everyMs: number, act: () => Promise<void>): Promise<void> {
    const signal = AbortSignal.any([this.stopping.signal, this.cluster.signal]);
    while (!signal.aborted) {
      await act().catch((error: unknown) => {
        if (!(error instanceof EtcdError || error instanceof NotYet)) throw error;
      });
      await delay(everyMs, undefined, { signal }).catch(() => undefined);
    }
  }

  private nextMember(): Member {
    const voters = this.cluster.members.filter((it) => it.isServing && !it.learner);
    const member = voters[this.turn++ % voters.length];
    if (!member) throw new NotYet('no member serves clients');
    return member;
  }

  private async write(): Promise<void> {
    const write = this.cluster.ledger.nextWrite();
    await this.nextMember().client.put(write.key, write.value, WRITE_TIMEOUT_MS);
    this.cluster.ledger.acknowledge(write);
    this.written.push(write.key);
    this.measureOutage();
  }

  private measureOutage(): void {
    const now = performance.now();
    this.longestOutageMs = Math.max(this.longestOutageMs, now - this.lastWriteAt - WRITE_EVERY_MS);
    this.lastWriteAt = now;
  }

  /** If the watch has dropped, resumes it on the next member, after the last revision seen. */
  private async watch(): Promise<void> {
    // A paused member keeps the stream open, and says nothing.
    if (this.watching?.member.isServing) return;
    this.watching?.stream.cancel();
    const member = this.nextMember();
    const stream = await member.client.stream((etcd) => etcd.watchClient.watch());
    this.watching = { member, stream };
    stream.once('status', () => {
      if (this.watching?.stream === stream) this.watching = undefined;
    });
    stream.on('data', ({ events }: IWatchResponse) => {
      for (const { kv } of events) {
        this.watched.add(kv.key.toString());
        this.revision = Number(kv.mod_revision);
      }
    });
    const range = { key: Buffer.from(KEY_PREFIX), range_end: endOf(KEY_PREFIX) };
    stream.write({ create_request: { ...range, start_revision: this.revision + 1 } });
  }

  private async renew(): Promise<void> {
    const stream = await this.nextMember().client.stream((etcd) =>
      etcd.leaseClient.leaseKeepAlive(),
    );
    stream.once('data', () => stream.cancel());
    stream.write({ ID: this.lease });
  }
}
