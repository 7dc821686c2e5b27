import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { type SelectionFlags, withFlags } from './options.ts';
import { optionsOf, print } from './output.ts';

export function addList(program: Command): void {
  withFlags(program.command('list'), ['case', 'shard', 'json'])
    .description('show matrices and their cases')
    .argument('[matrix...]', 'by default, the bundled ones')
    .action(async (matrices: string[], flags: SelectionFlags) => {
      // It is over before optimised code pays off, and on two cores the optimiser gets in its way.
      setFlagsFromString('--no-opt');
      const { list } = await import('../commands/list.ts');
      const { cases, text } = await list(matrices, optionsOf(flags));
      print(flags, cases, text);
    });
}
