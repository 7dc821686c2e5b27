import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { EtcdError } from '../../etcd/client/errors.ts';
import { type ClientCall, type ClientView, KUBE_APISERVER } from '../../model/client.ts';
import { type ClientContext, ClientFailure } from './client.ts';
import type { KubernetesApi } from './kubernetes-api.ts';

/** Apart from a backup's own `/registry`, which may name webhooks that the server would call. */
export const ETCD_PREFIX = '/etcd-repro/registry';

const NAMESPACE = 'etcd-repro';
const CONFIG_MAPS = `/api/v1/namespaces/${NAMESPACE}/configmaps`;
const LEASES = `/apis/coordination.k8s.io/v1/namespaces/${NAMESPACE}/leases`;
const STORED = `${ETCD_PREFIX}/configmaps/${NAMESPACE}/`;

const EVERY_MS = { create: 100, renew: 500, watch: 100 };

/** How long the server may take to serve again, and then to show what etcd holds. */
const SECONDS = { toServe: 40, toAgree: 10 };

/** What a controller does to kube-apiserver: it creates objects, renews a Lease and holds a watch. */
export class Controller {
  /** The objects that there are, going by the watch. */
  private watched = new Set<string>();
  private readonly stopping = new AbortController();
  private readonly writes = new Set<Promise<unknown>>();
  private pauses = 0;
  private loops?: Promise<unknown>;

  constructor(
    private readonly context: ClientContext,
    private readonly api: KubernetesApi,
  ) {}

  /** Makes what is missing of its namespace and its Lease. */
  async prepare(): Promise<void> {
    for (const path of ['/api/v1/namespaces', LEASES])
      await this.api
        .send('POST', path, { metadata: { name: NAMESPACE } })
        .catch((error: unknown) => {
          if (!(error instanceof EtcdError && error.message.startsWith('409'))) throw error;
        });
  }

  start(): void {
    const signal = AbortSignal.any([this.stopping.signal, this.context.signal]);
    this.loops = Promise.all([
      this.repeat('create', signal, () => this.create()),
      this.repeat('renew', signal, () => this.renew()),
      this.repeat('watch', signal, () => this.listAndWatch(signal)),
    ]).catch((error: unknown) => this.context.interrupt(error as Error));
  }

  async whilePaused<T>(work: () => Promise<T>): Promise<T> {
    this.pauses++;
    await Promise.allSettled(this.writes);
    return work().finally(() => this.pauses--);
  }

  /** The server must take a write. What it then shows is recorded beside what etcd holds. */
  check(): Promise<void> {
    const { context } = this;
    return this.whilePaused(async () => {
      const write = () => this.record('create', () => this.create());
      const refusal = context.isFull() ? undefined : await context.poll(SECONDS.toServe, write);
      if (refusal)
        throw new ClientFailure(
          `${KUBE_APISERVER} took no write for ${SECONDS.toServe} s: ${refusal}`,
        );

      let views: ClientView[] = [];
      const trouble = await context.poll(SECONDS.toAgree, async () => {
        views = await this.compare();
        if (views.some((it) => it.extra.count + it.missing.count > 0))
          throw new EtcdError('it differs from etcd', 'transient');
      });
      if (trouble && views.length === 0)
        throw new ClientFailure(
          `${KUBE_APISERVER} listed nothing for ${SECONDS.toAgree} s: ${trouble}`,
        );
      for (const view of views) context.emit({ type: 'client-view', ...view });
    });
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.loops;
  }

  private async compare(): Promise<ClientView[]> {
    const [endpoint] = this.context.endpoints();
    if (!endpoint) throw new EtcdError('no member serves clients', 'transient');
    const stored = new Set(
      [...(await endpoint.client.read(STORED)).keys()].map((it) => it.slice(STORED.length)),
    );
    const shown = { list: new Set((await this.api.list(CONFIG_MAPS)).names), watch: this.watched };
    const only = (here: Set<string>, there: Set<string>): ClientView['extra'] => {
      const names = [...here].filter((it) => !there.has(it));
      return { count: names.length, examples: names.slice(0, 3) };
    };
    return (['list', 'watch'] as const).map((by) => ({
      client: KUBE_APISERVER,
      by,
      stored: stored.size,
      extra: only(shown[by], stored),
      missing: only(stored, shown[by]),
    }));
  }

  private create(): Promise<unknown> {
    return this.api.send('POST', CONFIG_MAPS, { metadata: { name: randomUUID().slice(0, 13) } });
  }

  private renew(): Promise<unknown> {
    const renewTime = new Date().toISOString().replace('Z', '000Z');
    return this.api.send('PATCH', `${LEASES}/${NAMESPACE}`, { spec: { renewTime } });
  }

  /** As an informer does, it lists anew only when its watch has ended. */
  private async listAndWatch(signal: AbortSignal): Promise<void> {
    const { names, resourceVersion } = await this.api.list(CONFIG_MAPS);
    this.watched = new Set(names);
    await this.api.watch(CONFIG_MAPS, resourceVersion, signal, (name, exists) =>
      exists ? this.watched.add(name) : this.watched.delete(name),
    );
    throw new EtcdError('the server ended the watch', 'transient');
  }

  private async repeat(op: ClientCall['op'], signal: AbortSignal, call: () => Promise<unknown>) {
    while (!signal.aborted) {
      if (op === 'watch' || this.pauses === 0) {
        const done = this.record(op, call).catch((error: unknown) => {
          if (!(error instanceof EtcdError)) throw error;
        });
        if (op !== 'watch') this.writes.add(done);
        await done.finally(() => this.writes.delete(done));
      }
      await delay(EVERY_MS[op], undefined, { signal }).catch(() => undefined);
    }
  }

  private async record(op: ClientCall['op'], call: () => Promise<unknown>): Promise<void> {
    const began = performance.now();
    const emit = (error?: string): void => {
      const tookMs = Math.round(performance.now() - began);
      if (!this.stopping.signal.aborted)
        this.context.emit({ type: 'client-call', client: KUBE_APISERVER, op, tookMs, error });
    };
    try {
      await call();
      emit();
    } catch (error) {
      if (error instanceof EtcdError) emit(error.message);
      throw error;
    }
  }
}
