import type { Command } from 'commander';
import { ReproError } from '../util/errors.ts';

const { env } = process;
const isNpmRun =
  env.npm_package_name === 'etcd-upgrade-repro' && env.npm_lifecycle_event === 'repro';

/** A project's own installation is not on the PATH. */
const installed = process.argv[1]?.includes('/node_modules/.bin/')
  ? 'npx etcd-repro'
  : 'etcd-repro';

/** How the user called us, for the commands that we suggest. */
export const COMMAND = isNpmRun ? 'npm run repro --' : installed;

/** `npm run` moves to the checkout's root, and keeps for itself any flag that comes before `--`. */
export function adaptToNpmRun(program: Command): void {
  if (!isNpmRun) return;
  if (env.INIT_CWD) process.chdir(env.INIT_CWD);
  const named = (name?: string) => program.commands.find((it) => it.name() === name);
  const flags = (named(process.argv[2]) ?? named('run'))?.options.map((it) => it.name()) ?? [];
  // npm gives an empty value to what an .npmrc turns off, such as `save`.
  const swallowed = flags.find((name) => env[`npm_config_${name.replaceAll('-', '_')}`]);
  if (swallowed === undefined) return;
  throw new ReproError(
    `npm kept --${swallowed} for itself. Put -- before the arguments: ${COMMAND} MATRIX --${swallowed}`,
  );
}
