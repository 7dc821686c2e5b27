import { join } from 'node:path';
import coerce from 'semver/functions/coerce.js';
import satisfies from 'semver/functions/satisfies.js';
import { messageOf } from '../../util/errors.ts';
import { installFromCondaForge } from '../conda-forge.ts';
import type { FetchContext, FetchRequest } from '../source.ts';
import { runTool } from '../tools.ts';

export interface Toolchain {
  command: string;
  /** Such as `1.21.13`. */
  version: string;
  env: NodeJS.ProcessEnv;
}

export interface Need {
  /** Such as `1.21` or `1.24.9`. */
  version: string;
  /** A later minor version will not do. */
  exact?: boolean;
}

export function meets(version: string, need: Need): boolean {
  return satisfies(coerce(version) ?? '', `${need.exact ? '' : '>='}${need.version}`);
}

/** An installed Go that will do, or else one from conda-forge, which lasts as long as `scratch`. */
export async function findGo(
  need: Need,
  { scratch, say }: FetchRequest,
  context: FetchContext,
): Promise<Toolchain> {
  const { env } = context;
  // Another Go must not pick up the GOROOT of the user's default one.
  const isolated = { ...env, GOROOT: undefined, GOTOOLCHAIN: 'local' };
  const minor = need.version.split('.').slice(0, 2).join('.');
  const candidates: [string, NodeJS.ProcessEnv][] = [
    ['go', need.exact ? { ...env, GOTOOLCHAIN: 'local' } : env],
    // Where Debian and Homebrew keep a second Go.
    [`/usr/lib/go-${minor}/bin/go`, isolated],
    [`/opt/homebrew/opt/go@${minor}/bin/go`, isolated],
  ];
  for (const [command, itsEnv] of candidates) {
    const go = await probe(command, itsEnv, scratch, context);
    if (go && meets(go.version, need)) return go;
  }

  const wanted = `Go ${need.version}${need.exact ? '' : ' or later'}`;
  say(`installing ${wanted} from conda-forge`);
  try {
    const spec = `go-nocgo${need.exact ? '=' : '>='}${need.version}`;
    const bin = await installFromCondaForge(spec, scratch, context);
    const go = await probe(join(bin, 'go'), isolated, scratch, context);
    if (!go) throw new Error("conda-forge's does not run");
    return go;
  } catch (error) {
    throw new Error(`it needs ${wanted}, which was not found, and ${messageOf(error)}`, {
      cause: error,
    });
  }
}

async function probe(
  command: string,
  env: NodeJS.ProcessEnv,
  cwd: string,
  { signal, timeoutMs }: FetchContext,
): Promise<Toolchain | undefined> {
  const { output } = await runTool(command, ['version'], { env, signal, cwd, timeout: timeoutMs });
  const version = /^go version go(\d+\.\d+(?:\.\d+)?)/m.exec(output)?.[1];
  return version === undefined ? undefined : { command, version, env };
}
