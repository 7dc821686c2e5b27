import { stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Binary, Program } from '../model/binary.ts';
import { canStandIn, standInCaveat } from '../model/identity.ts';
import type { Version } from '../model/version.ts';
import { messageOf, ReproError } from '../util/errors.ts';
import { sha256Of } from '../util/hash.ts';
import { identify } from './identify.ts';
import type { FetchContext } from './source.ts';

const statOf = (path: string) => stat(path).catch(() => undefined);

/**
 * A program of the user's own build, given as the path of its etcd or of the folder that holds it.
 * A tool that the build lacks is `undefined`: the release's own will do.
 */
export async function ownBuild(
  given: string,
  version: Version,
  program: Program,
  context: FetchContext,
): Promise<Binary | undefined> {
  const refuse = (cause: string) => new ReproError(`--binary ${version}=${given}: ${cause}`);
  const found = await statOf(given);
  if (!found) throw refuse('there is no such file or folder');
  const etcd = found.isDirectory() ? resolve(given, 'etcd') : resolve(given);
  const path = program === 'etcd' ? etcd : join(dirname(etcd), program);
  if (!(await statOf(path))?.isFile()) {
    if (program === 'etcd') throw refuse('it holds no file named etcd');
    return undefined;
  }
  const identity = await identify(path, program, context).catch((error: unknown) => {
    context.signal.throwIfAborted();
    throw refuse(`${path} ${messageOf(error)}`);
  });
  if (!canStandIn(identity, version)) {
    throw refuse(`${path} is ${program} ${identity.version}, which is a different minor version`);
  }
  const [sha256, caveat] = [await sha256Of(path), standInCaveat(identity, version)];
  return { version, path, source: 'binary', sha256, gitSha: identity.gitSha, caveat };
}
