import type { Command } from 'commander';
import { type SelectionFlags, withFlags } from './options.ts';
import { optionsOf, print } from './output.ts';

export function addList(program: Command): void {
  withFlags(program.command('list'), ['case', 'shard', 'json'])
    .description('show matrices and their cases')
    .argument('[matrix...]', 'by default, the bundled ones')
    .action(async (matrices: string[], flags: SelectionFlags) => {
      const { list } = await import('../commands/list.ts');
      const { cases, text } = await list(matrices, optionsOf(flags));
      print(flags, cases, text);
    });
}
