import { type Command, InvalidArgumentError } from 'commander';
import parseDuration from 'parse-duration';
import type { Version } from '../model/version.ts';
import { exitCodeOf } from './exit.ts';
import { allFlagsBut, each, type RunFlags, version, withFlags } from './options.ts';
import { optionsOf, printPlans, printRun, withProgress } from './output.ts';

type Flags = RunFlags & { budget?: number; first?: boolean };

function seconds(text: string): number {
  // The parser would guess a missing unit, and pass over what it does not know.
  const total = /^(\d*\.?\d+[hms])+$/.test(text) && parseDuration(text, 's');
  if (total) return total;
  throw new InvalidArgumentError('It must be a time with its unit, such as 90s, 10m or 1h30m.');
}

export function addExplore(program: Command): void {
  withFlags(
    program.command('explore'),
    allFlagsBut('case', 'shard', 'repeat', 'allowExec', 'pauseAt'),
  )
    .description('search for an ordinary procedure that fails, along a path or on one release')
    .argument('<version...>', 'the first version, then each hop', each(version))
    .option('--budget <time>', 'how long to search (default: 10m)', seconds)
    .option('--first', 'stop at the first confirmed failure')
    .action(async (versions: Version[], { budget, first, ...flags }: Flags) => {
      const { explore, planExploration } = await import('../commands/explore/explore.ts');
      if (flags.dryRun) return printPlans(flags, planExploration(versions, optionsOf(flags)));
      const limits = { budgetSeconds: budget, first };
      const finished = await withProgress(flags, (options) =>
        explore(versions, { ...options, ...limits }),
      );
      printRun(flags, finished, finished.exploration);
      process.exitCode = exitCodeOf(finished);
    });
}
