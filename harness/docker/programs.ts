import { pipeline } from 'node:stream/promises';
import type { Program } from '../model/binary.ts';
import { type Engine, statusOf } from './engine.ts';
import { labelsFor, removeGroup } from './labels.ts';

/** Where upstream's and Kubernetes' images keep their programs. */
export const pathInImage = (program: Program): string => `/usr/local/bin/${program}`;

/** Copies a program out of an image, through a container that never starts. */
export async function copyProgram(
  engine: Engine,
  image: string,
  program: Program,
  { into, signal }: { into: string; signal: AbortSignal },
): Promise<void> {
  const { extract } = await import('tar');
  const [group, path] = [crypto.randomUUID(), pathInImage(program)];
  try {
    const container = await engine.container.dockerode.createContainer({
      Image: image,
      Entrypoint: [path],
      Labels: labelsFor(group),
    });
    const archive = await container.getArchive({ path }).catch((error: unknown) => {
      throw statusOf(error) === 404 ? new Error(`${image} has no ${path}`) : error;
    });
    const unpack = extract({
      cwd: into,
      strict: true,
      preserveOwner: false,
      filter: (name, entry) => name === program && 'type' in entry && entry.type === 'File',
    });
    await pipeline(archive, unpack, { signal });
  } finally {
    await removeGroup(engine, group);
  }
}
