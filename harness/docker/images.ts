import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import * as z from 'zod';
import type { Version } from '../model/version.ts';
import { unlessAborted } from '../util/async.ts';
import { messageOf, ReproError } from '../util/errors.ts';
import { type Engine, statusOf } from './engine.ts';

const UPSTREAM = 'gcr.io/etcd-development/etcd';

const PullNews = z.object({
  status: z.string().optional(),
  error: z.string().optional(),
});

interface Watching {
  signal?: AbortSignal;
  say: (text: string) => void;
}

export function imageName(version: Version, env: NodeJS.ProcessEnv): string {
  return `${env.ETCDREPRO_IMAGE || UPSTREAM}:v${version}`;
}

/** Pulls an image unless the engine has it. Gives its id. */
export async function ensureImage(
  engine: Engine,
  image: string,
  watching: Watching,
): Promise<string> {
  const idOf = async () => (await engine.container.dockerode.getImage(image).inspect()).Id;
  try {
    return await idOf().catch(async (error: unknown) => {
      if (statusOf(error) !== 404) throw error;
      await unlessAborted(pull(engine, image, watching), watching.signal);
      return idOf();
    });
  } catch (error) {
    watching.signal?.throwIfAborted();
    throw new ReproError(
      `Could not pull ${image}: ${messageOf(error).trim()}. ` +
        'Load it into the engine, or name another repository in ETCDREPRO_IMAGE.',
    );
  }
}

async function pull(engine: Engine, image: string, watching: Watching): Promise<void> {
  const { ImageName } = await import('testcontainers');
  const name = ImageName.fromString(image);
  watching.say(`pulling ${image}`);
  try {
    await pullAnonymously(engine, name.string, watching);
  } catch (error) {
    if (!/unauthorized|denied|auth/i.test(messageOf(error))) throw error;
    // testcontainers knows the user's logins, but shows no progress and cannot be stopped.
    await engine.image.pull(name);
  }
}

async function pullAnonymously(
  engine: Engine,
  image: string,
  { signal, say }: Watching,
): Promise<void> {
  const stream = await engine.container.dockerode.pull(image, { abortSignal: signal });
  const input = Readable.from(stream, { signal });
  let layers = 0;
  for await (const line of createInterface({ input })) {
    if (line === '') continue;
    const { status, error } = PullNews.parse(JSON.parse(line));
    if (error) throw new Error(error);
    if (status === 'Pull complete') say(`pulling ${image}: layer ${++layers} done`);
  }
}
