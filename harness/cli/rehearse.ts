import type { Command } from 'commander';
import { PROFILES } from '../commands/rehearse/profiles.ts';
import type { Answer, RehearseOptions } from '../index.ts';
import type { Version } from '../model/version.ts';
import { EXIT } from './exit.ts';
import { allFlagsBut, each, type RunFlags, version, withFlags } from './options.ts';
import { optionsOf, printPlans, printRun, withProgress } from './output.ts';

type Flags = RunFlags &
  Pick<RehearseOptions, 'like' | 'client' | 'config' | 'snapshot' | 'members'>;

const EXIT_CODES: Record<Answer, number> = {
  go: EXIT.asExpected,
  'no-go': EXIT.unexpected,
  error: EXIT.error,
};

export function addRehearse(program: Command): void {
  const command = program
    .command('rehearse')
    .description('try an upgrade path as your tool would roll it: exit 0 for go, 1 for no-go')
    .argument('<version...>', 'the release that you run today, then each hop', each(version))
    .option(
      '--like <tool>',
      `one of ${PROFILES.map((it) => it.name).join(', ')}; may be repeated (default: all their procedures)`,
      each(String),
    )
    .option(
      '--client <name>',
      'also with a real client: kube-apiserver, or kube-apiserver@VERSION',
      each(String),
    )
    .option(
      '--config <file>',
      'a manifest, Compose file, unit, etcd YAML or the like; may be repeated',
      each(String),
    )
    .option('--snapshot <file>', 'a backup to inspect, and to seed the clusters from a copy of')
    .option('--members <file>', 'the output of `etcdctl member list`, to inspect the backup by');
  withFlags(command, allFlagsBut('allowExec')).action(async (versions: Version[], flags: Flags) => {
    const { planRehearsal, rehearse } = await import('../commands/rehearse/rehearse.ts');
    if (flags.dryRun) {
      const { jobs, sections } = await planRehearsal(versions, optionsOf(flags));
      return printPlans(flags, jobs, sections);
    }
    const finished = await withProgress(flags, (options) => rehearse(versions, options));
    printRun(flags, finished);
    process.exitCode = EXIT_CODES[finished.answer];
  });
}
