// Puts the command lines of running members together with what the user's files add to them.
import { groupBy, unique } from '../util/lists.ts';
import { isCarried } from './carried.ts';
import { type Config, remark, type Setting } from './config.ts';
import { toolTracedIn } from './read.ts';
import { GATES } from './spellings.ts';

export interface CommandLine {
  /** What an edit calls the member. */
  place: string;
  config: Config;
}

/**
 * The files count for what a command line cannot show: variables, etcd's own YAML file, and flags that
 * the next restart will add.
 */
export function withCommandLines(members: CommandLine[], files: Config | undefined): Config {
  const hasOwnFile = files?.kind === 'yaml';
  const flags = members.flatMap(({ place, config }, container) =>
    config.settings.map((it): Setting => ({ ...it, line: 0, part: place, container })),
  );
  const readsFile = flags.some((it) => it.name === 'config-file');
  const isToCome = ({ name }: Setting): boolean =>
    files?.kind !== 'log' && !flags.some((it) => it.name === name);
  const rest = (files?.settings ?? [])
    .filter((it) => it.form !== 'flag' || isToCome(it))
    .map((it) =>
      readsFile && ['variable', 'flag'].includes(it.form) ? { ...it, isIgnored: true } : it,
    );
  const traced = toolTracedIn(
    flags.map((it) => it.value),
    files,
  );
  const tool = files?.tool ?? traced;
  return {
    ...files,
    kind: hasOwnFile ? 'yaml' : 'arguments',
    settings: [...rest, ...flags.filter((it) => !(hasOwnFile && it.name === 'config-file'))],
    warnings: [...(files?.warnings ?? []), ...differencesAmong(flags, members.length)],
    unread: files?.unread ?? [],
    hasCommandLine: true,
    tool: tool && { ...tool, addsFlags: false },
  };
}

function differencesAmong(flags: Setting[], members: number) {
  const tuning = flags.filter((it) => isCarried(it) && it.name !== GATES);
  return groupBy(tuning, (it) => it.name)
    .filter((alike) => alike.length < members || unique(alike.map((it) => it.value)).length > 1)
    .map(([first]) =>
      remark(first, 'differs between the members, and all were rehearsed with one value'),
    );
}
