import type { Binary } from '../model/binary.ts';
import type { Tool } from '../model/plan.ts';
import type { Version } from '../model/version.ts';
import { createReleases } from '../releases/releases.ts';
import { processRuntime } from '../runtime/process.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { allInOrder } from '../util/async.ts';
import { ReproError } from '../util/errors.ts';
import { unique } from '../util/lists.ts';
import type { ProgramOptions } from './options.ts';

export interface Programs {
  binaries: Binary[];
  runtime: Runtime;
}

/** Gets the programs that a plan runs, and a runtime that runs them. Each is fetched only once. */
export type ProgramLoader = (tools: Tool[], images: Record<Version, string>) => Promise<Programs>;

export function createProgramLoader(options: ProgramOptions): Promise<ProgramLoader> {
  return options.runtime === 'container'
    ? imageLoader(options)
    : Promise.resolve(binaryLoader(options));
}

function binaryLoader(options: ProgramOptions): ProgramLoader {
  const releases = createReleases(options);
  return async (tools) => {
    const binaries = await allInOrder(tools.map((it) => releases.get(it.version, it.program)));
    const runtime = processRuntime((version, program) => {
      const binary =
        binaries[tools.findIndex((it) => it.version === version && it.program === program)];
      if (!binary) throw new Error(`the plan does not name ${program} ${version}`);
      return binary.path;
    });
    return { binaries, runtime };
  };
}

async function imageLoader(options: ProgramOptions): Promise<ProgramLoader> {
  if (Object.keys(options.binaries ?? {}).length > 0) {
    throw new ReproError(
      "--binary is for processes. In containers, name your build's image under `images` in the matrix.",
    );
  }
  const { createContainerRuntime } = await import('../runtime/container.ts');
  const containers = await createContainerRuntime(options);
  return async (tools, names) => {
    const binaries: Binary[] = [];
    for (const version of unique(tools.map((it) => it.version)))
      binaries.push(await containers.image(version, names[version]));
    const runtime = containers.runtime((version) => {
      const image = binaries.find((it) => it.version === version);
      if (!image) throw new Error(`the plan does not name etcd ${version}`);
      return image;
    });
    return { binaries, runtime };
  };
}
