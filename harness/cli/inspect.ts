import type { Command } from 'commander';
import type { InspectOptions } from '../index.ts';
import { EXIT } from './exit.ts';
import { COMMAND } from './npm.ts';
import { type SelectionFlags, withFlags } from './options.ts';
import { print } from './output.ts';

export function addInspect(program: Command): void {
  const command = program
    .command('inspect')
    .description('look for known bugs in backups, data directories and logs, offline')
    .argument(
      '[file|dir...]',
      "backups, data directories, logs, etcdctl's member list or endpoint status, or folders of those",
    )
    .option('--members <file>', 'the output of `etcdctl member list`, to compare with')
    .option('--checksum', "verify a snapshot's SHA-256 (default: up to 256 MiB)")
    .option('--no-checksum', 'do not verify it');
  withFlags(command, ['json']).action(
    async (paths: string[], flags: InspectOptions & SelectionFlags) => {
      const { inspect } = await import('../commands/inspect/inspect.ts');
      const { describeInspection } = await import('../commands/inspect/describe.ts');
      const inspection = await inspect(paths, { members: flags.members, checksum: flags.checksum });
      print(flags, inspection, describeInspection(inspection, COMMAND));
      if (inspection.findings.length + inspection.unexplained.length > 0)
        process.exitCode = EXIT.unexpected;
    },
  );
}
