import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import * as z from 'zod';
import type { Version } from '../model/version.ts';
import { unlessAborted } from '../util/async.ts';
import { messageOf, ReproError } from '../util/errors.ts';
import { type Engine, statusOf } from './engine.ts';

const UPSTREAM = 'gcr.io/etcd-development/etcd';

const PullEvent = z.object({
  status: z.string().optional(),
  error: z.string().optional(),
});

interface PullOptions {
  signal?: AbortSignal;
  say: (text: string) => void;
}

export function imageName(version: Version, env: NodeJS.ProcessEnv): string {
  return `${env.ETCDREPRO_IMAGE || UPSTREAM}:v${version}`;
}

/** Pulls an image unless the engine has it. Returns its id. */
export async function ensureImage(
  engine: Engine,
  image: string,
  options: PullOptions,
): Promise<string> {
  const idOf = async () => (await engine.container.dockerode.getImage(image).inspect()).Id;
  try {
    return await idOf().catch(async (error: unknown) => {
      if (statusOf(error) !== 404) throw error;
      await unlessAborted(pull(engine, image, options), options.signal);
      return idOf();
    });
  } catch (error) {
    options.signal?.throwIfAborted();
    throw new ReproError(
      `Could not pull ${image}: ${messageOf(error).trim()}. ` +
        'Load it into the engine, or name another repository in ETCDREPRO_IMAGE.',
    );
  }
}

/** testcontainers' own pull shows no progress, cannot be aborted and drops an error half way. */
async function pull(engine: Engine, image: string, { signal, say }: PullOptions): Promise<void> {
  const { getAuthConfig, ImageName } =
    await import('testcontainers/build/container-runtime/index.js');
  const name = ImageName.fromString(image);
  say(`pulling ${image}`);
  const authconfig = await getAuthConfig(
    name.registry ?? engine.info.containerRuntime.indexServerAddress,
  );
  const stream = await engine.container.dockerode.pull(name.string, {
    authconfig,
    abortSignal: signal,
  });
  const input = Readable.from(stream, { signal });
  let layers = 0;
  for await (const line of createInterface({ input })) {
    if (line === '') continue;
    const { status, error } = PullEvent.parse(JSON.parse(line));
    if (error) throw new Error(error);
    if (status === 'Pull complete') say(`pulling ${image}: layer ${++layers} done`);
  }
}
