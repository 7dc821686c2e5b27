import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Binary, Program } from '../model/binary.ts';
import { codeOf, messageOf, ReproError } from '../model/errors.ts';
import type { Version } from '../model/version.ts';
import { type Cache, remove } from './cache.ts';
import { identify } from './identify.ts';
import {
  type Order,
  ReleaseUnavailable,
  type Source,
  type SourceName,
  type Surroundings,
  Untrustworthy,
} from './source.ts';
import { SOURCE_NAMES } from './sources.ts';

type Wish = Pick<Order, 'version' | 'program' | 'say'>;

const isDiskFull = (error: unknown): boolean =>
  ['ENOSPC', 'EDQUOT'].includes(codeOf(error) ?? '') ||
  /no space left on device/i.test(messageOf(error));

/** Fills the cache from the first source that delivers. */
export class Installer {
  constructor(
    private readonly cache: Cache,
    private readonly sources: Map<SourceName, Source>,
    private readonly surroundings: Surroundings,
  ) {}

  async install(wish: Wish): Promise<Binary> {
    const { signal, cache: folder } = this.surroundings;
    const onWait = (): void => wish.say('waiting for another fetch of this release');
    try {
      return await this.cache.inWorkshop(wish.version, { signal, onWait }, async (workshop) => {
        const { binary } = await this.cache.lookUp(wish.version, wish.program);
        return binary ?? (await this.#trySources(wish, workshop));
      });
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof ReproError) throw error;
      throw new ReproError(
        `Cannot write to the cache in ${folder}: ${messageOf(error)}\n` +
          'Make room there, or name another folder in ETCDREPRO_CACHE.',
      );
    }
  }

  async #trySources(wish: Wish, workshop: string): Promise<Binary> {
    const reasons = new Map<SourceName, string>();
    for (const name of this.sources.keys()) {
      const [into, scratch] = [join(workshop, name), join(workshop, `${name}-scratch`)];
      await Promise.all([mkdir(into), mkdir(scratch)]);
      try {
        return await this.#take(name, { ...wish, into, scratch });
      } catch (error) {
        this.surroundings.signal.throwIfAborted();
        if (error instanceof Untrustworthy || isDiskFull(error)) throw error;
        reasons.set(name, messageOf(error));
      }
    }
    throw unavailable(wish, reasons);
  }

  async #take(source: SourceName, order: Order): Promise<Binary> {
    const { version, program, into, scratch } = order;
    const delivery = await this.sources.get(source)?.(order);
    // The program must run with nothing but itself.
    await remove(scratch);
    const delivered = (await readdir(into)) as Program[];
    if (!delivered.includes(program)) throw new Error(`it has no ${program}`);
    const accept = async (it: Program): Promise<Binary> => {
      const gitSha = await this.#check(join(into, it), it, version);
      return this.cache.store(version, join(into, it), {
        source,
        gitSha,
        caveat: delivery?.caveat,
      });
    };
    const binary = await accept(program);
    await delivery?.onAccepted?.();
    for (const extra of delivered.filter((it) => it !== program)) {
      const { binary: held } = await this.cache.lookUp(version, extra);
      // If it is faulty, whoever asks for it will hear why.
      if (!held) await accept(extra).catch(() => undefined);
    }
    return binary;
  }

  /** Gives its Git SHA, if it has one. */
  async #check(file: string, program: Program, version: Version): Promise<string | undefined> {
    const identity = await identify(file, program, this.surroundings).catch((error: unknown) => {
      throw new Error(`its ${program} ${messageOf(error)}`);
    });
    if (identity.version === version) return identity.gitSha;
    throw new Error(`its ${program} calls itself ${identity.version}`);
  }
}

function unavailable({ version, program }: Wish, reasons: Map<SourceName, string>): Error {
  const unasked = SOURCE_NAMES.filter((name) => !reasons.has(name));
  const lines = [
    `Could not get ${program} ${version}:`,
    ...[...reasons].map(([name, reason]) => `  ${name}: ${reason}`),
    ...(unasked.length > 0 ? [`  ${unasked.join(', ')}: left out by ETCDREPRO_SOURCES`] : []),
    `Check that ${version} is a release. Then set HTTPS_PROXY or ETCDREPRO_MIRROR to reach its ` +
      `archive, or give a build of your own with --binary ${version}=PATH.`,
  ];
  return new ReleaseUnavailable(lines.join('\n'));
}
