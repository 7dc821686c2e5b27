import { join } from 'node:path';
import type { FetchContext } from './source.ts';
import { errorSummary, runTool } from './tools.ts';

const CLIENTS = ['micromamba', 'mamba', 'conda'];

export const CONDA_CAVEAT = "A rebuild by conda-forge, not upstream's bytes.";

/** Installs a package from conda-forge, and from no other channel. Returns its `bin` folder. */
export async function installFromCondaForge(
  spec: string,
  scratch: string,
  { env, signal }: Pick<FetchContext, 'env' | 'signal'>,
  flags: string[] = [],
): Promise<string> {
  const prefix = join(scratch, `conda-${crypto.randomUUID()}`);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const args = ['create', '--yes', '--prefix', prefix, ...channel, ...flags, spec];
  // The environment is thrown away, so it should not be listed among the user's.
  const unlisted = { ...env, CONDA_REGISTER_ENVS: 'false', MAMBA_REGISTER_ENVS: 'false' };
  // After `conda init` or the like, the client is a shell function, with its path in a variable.
  for (const client of [...CLIENTS, env.MAMBA_EXE, env.CONDA_EXE]) {
    if (!client) continue;
    const { ok, output, startError } = await runTool(client, args, { env: unlisted, signal });
    if (ok) return join(prefix, 'bin');
    if (startError) continue;
    const missing = /does not exist|nothing provides|PackagesNotFound/.test(output);
    throw new Error(
      missing ? `conda-forge has no ${spec}` : `${client} failed: ${errorSummary(output)}`,
    );
  }
  throw new Error(`none of ${CLIENTS.join(', ')} is installed`);
}
