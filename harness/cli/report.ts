import type { Command } from 'commander';
import { exitCodeOf } from './exit.ts';
import { type RunFlags, withFlags } from './options.ts';
import { printRun } from './output.ts';

export function addReport(program: Command): void {
  withFlags(program.command('report'), ['out', 'json'])
    .description('judge and render stored runs again, merging them; needs no etcd')
    .argument('<run...>', "a run's folder, or a folder of them")
    .action(async (runs: string[], flags: RunFlags) => {
      const { report } = await import('../commands/report/report.ts');
      const finished = await report(runs, { out: flags.out });
      printRun(flags, finished);
      process.exitCode = exitCodeOf(finished);
    });
}
