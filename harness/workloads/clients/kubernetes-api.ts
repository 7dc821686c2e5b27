import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import * as z from 'zod';
import type { Tls } from '../../etcd/client/endpoint.ts';
import { EtcdError } from '../../etcd/client/errors.ts';
import { messageOf } from '../../util/errors.ts';
import { shorten } from '../../util/wording.ts';

/** With etcd gone, the server holds a call for much longer. */
const CALL_MS = 5000;

const Metadata = z.object({
  name: z.string().default(''),
  resourceVersion: z.string().default(''),
});
const List = z.object({ metadata: Metadata, items: z.array(z.object({ metadata: Metadata })) });
const WatchEvent = z.object({
  type: z.string(),
  object: z.object({ metadata: Metadata, message: z.string().optional() }),
});

/** The few calls that the workload makes to kube-apiserver. Each failure is worth another try. */
export class KubernetesApi {
  private readonly agent: https.Agent;

  constructor(
    private readonly url: string,
    tls: Tls,
  ) {
    this.agent = new https.Agent({ keepAlive: true, ...tls });
  }

  async send(method: string, path: string, body?: object): Promise<string> {
    return asTransient(async () =>
      text(await this.open(method, path, AbortSignal.timeout(CALL_MS), body)),
    );
  }

  async list(path: string): Promise<{ names: string[]; resourceVersion: string }> {
    const { metadata, items } = List.parse(JSON.parse(await this.send('GET', path)));
    return {
      names: items.map((it) => it.metadata.name),
      resourceVersion: metadata.resourceVersion,
    };
  }

  /** Goes on until the server ends the watch. */
  watch(
    path: string,
    resourceVersion: string,
    signal: AbortSignal,
    onChange: (name: string, exists: boolean) => void,
  ): Promise<void> {
    return asTransient(async () => {
      const query = `?watch=true&resourceVersion=${resourceVersion}`;
      for await (const line of createInterface(await this.open('GET', path + query, signal))) {
        const { type, object } = WatchEvent.parse(JSON.parse(line));
        if (type === 'ERROR') throw new Error(object.message);
        onChange(object.metadata.name, type !== 'DELETED');
      }
    });
  }

  close(): void {
    this.agent.destroy();
  }

  private async open(
    method: string,
    path: string,
    signal: AbortSignal,
    body?: object,
  ): Promise<IncomingMessage> {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const options = { agent: this.agent, method, signal, headers: { 'content-type': type } };
    const request = https.request(this.url + path, options).end(body && JSON.stringify(body));
    // Once there is a response, its stream has the error too.
    request.on('error', () => undefined);
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    const status = response.statusCode ?? 0;
    if (status < 300) return response;
    const reply = await text(response);
    const words =
      /"message":\s*"((?:\\.|[^"\\])*)"/.exec(reply)?.[1] ?? reply.match(/^\[-\].*/gm)?.join(' ');
    throw new Error(`${status} ${shorten(words ?? reply, 200)}`);
  }
}

async function asTransient<T>(call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    const isLate = error instanceof Error && error.name === 'AbortError';
    throw new EtcdError(
      isLate ? `no answer in ${CALL_MS / 1000} s` : messageOf(error),
      'transient',
    );
  }
}
