import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { unlessAborted } from '../util/async.ts';
import { codeOf, messageOf } from '../util/errors.ts';
import type { FetchContext } from './source.ts';

const CONNECT_MS = 3000;
const RETRIES = 2;
const LONGEST_RETRY_AFTER_MS = 5000;
/** Ten times the largest release archive. */
const MAX_BYTES = 500e6;

/** A failure that the next try may not meet. */
class Passing extends Error {
  constructor(
    message: string,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

type OnBytes = (received: number, total: number | undefined) => void;

/** Downloads files through the environment's proxy, and gives up early on a host that is out of reach. */
export class Downloader {
  #dispatcher: Promise<Dispatcher> | undefined;
  /** Each origin's first request. If that got no answer, the origin is not asked again. */
  readonly #firstContact = new Map<string, Promise<unknown>>();

  constructor(private readonly context: FetchContext) {}

  async save(url: URL, file: string, onBytes?: OnBytes): Promise<void> {
    const { signal } = this.context;
    const { default: pRetry } = await import('p-retry');
    try {
      await pRetry(() => this.#saveOnce(url, file, onBytes), {
        retries: RETRIES,
        minTimeout: 250,
        signal,
        shouldRetry: async ({ error }) => {
          if (!(error instanceof Passing)) return false;
          await sleep(error.retryAfterMs, undefined, { signal });
          return true;
        },
      });
    } catch (error) {
      // A mirror's URL may hold a password.
      throw new Error(`${url.origin}${url.pathname}: ${messageOf(error)}`, { cause: error });
    }
  }

  async #saveOnce(url: URL, file: string, onBytes?: OnBytes): Promise<void> {
    const { statusCode, headers, body } = await this.#ask(url);
    if (statusCode !== 200) {
      body.on('error', () => undefined).destroy();
      const answer = `HTTP ${statusCode}`;
      if (statusCode !== 429 && statusCode < 500) throw new Error(answer);
      const asked = Number(headers['retry-after']) * 1000 || 0;
      throw asked > LONGEST_RETRY_AFTER_MS ? new Error(answer) : new Passing(answer, asked);
    }
    const total = Number(headers['content-length']) || undefined;
    async function* counted(): AsyncGenerator<Buffer> {
      let received = 0;
      try {
        for await (const chunk of body as AsyncIterable<Buffer>) {
          received += chunk.length;
          if (received > MAX_BYTES) break;
          onBytes?.(received, total);
          yield chunk;
        }
      } catch (error) {
        const stalled = codeOf(error) === 'UND_ERR_BODY_TIMEOUT';
        throw new Passing(`the ${stalled ? 'download stalled' : 'connection was cut'}`);
      }
      if (received > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 1e6} MB`);
    }
    await pipeline(counted, createWriteStream(file));
  }

  async #ask(url: URL): Promise<Dispatcher.ResponseData> {
    const first = this.#firstContact.get(url.origin);
    if (first) {
      await first;
      return this.#request(url).catch((error: unknown) => {
        throw new Passing(messageOf(error));
      });
    }
    const response = this.#request(url);
    this.#firstContact.set(url.origin, response);
    return response;
  }

  /** Its own deadline covers what undici's do not, such as a proxy that never answers. */
  async #request(url: URL): Promise<Dispatcher.ResponseData> {
    const { signal, timeoutMs } = this.context;
    const dispatcher = await (this.#dispatcher ??= makeDispatcher(this.context));
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(new Error('no answer')), timeoutMs / 3);
    const ended = AbortSignal.any([signal, silence.signal]);
    const login = decodeURIComponent(`${url.username}:${url.password}`);
    const headers = url.username
      ? { authorization: `Basic ${Buffer.from(login).toString('base64')}` }
      : {};
    try {
      const options = {
        origin: url.origin,
        path: url.pathname,
        method: 'GET',
        headers,
        signal: ended,
      };
      return await unlessAborted(dispatcher.request(options), ended);
    } catch (error) {
      const reason = messageOf(error) || codeOf(error);
      throw new Error(`cannot be reached (${reason ?? 'no reason given'})`, { cause: error });
    } finally {
      clearTimeout(timer);
    }
  }
}

async function makeDispatcher({ env, timeoutMs }: FetchContext): Promise<Dispatcher> {
  const { EnvHttpProxyAgent, interceptors } = await import('undici');
  const setting = (name: string): string => env[name.toLowerCase()] || env[name] || '';
  // Like curl, take a proxy with no scheme.
  const proxy = (name: string): string => setting(name).replace(/^(?!\w+:\/\/)(?=.)/, 'http://');
  return new EnvHttpProxyAgent({
    httpProxy: proxy('HTTP_PROXY'),
    httpsProxy: proxy('HTTPS_PROXY'),
    noProxy: setting('NO_PROXY'),
    connectTimeout: CONNECT_MS,
    bodyTimeout: timeoutMs,
  }).compose(interceptors.redirect({ maxRedirections: 5 }));
}
