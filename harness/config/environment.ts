import type { Include, Parsed } from './config.ts';
import {
  type Argument,
  assign,
  etcdArguments,
  includesOf,
  releaseOf,
  settingsOf,
  type Variables,
} from './invocation.ts';
import { countLineEnds, splitCommands, type Word } from './shell-words.ts';

/** An environment file, a script or a command line that starts etcd, or a bare list of its flags. */
export function parseEnvironment(file: string, text: string, outside: Variables): Parsed {
  const tidy = text
    // systemd allows these two; a shell does not.
    .replace(/^[ \t]*;.*/gm, '')
    .replace(/^([ \t]*(?:export[ \t]+)?\w+)[ \t]*=[ \t]*(?=[^\s#])/gm, '$1=')
    // Flags that were copied from a manifest keep the dashes of its list.
    .replace(/^[ \t]*-[ \t]+/gm, '');
  const commands = splitCommands(tidy, { file });
  const variables: Variables = new Map();
  const start = etcdArguments(file, commands);
  for (const command of commands) assign(variables, withBareValueJoined(command, start));
  const bare = commands.filter(([first]) => first?.text.startsWith('-')).flat();
  const words = bare.length > 0 ? [...(start ?? []), ...bare] : start;
  for (const [name, value] of variables) outside.set(name, value);
  const parsed = settingsOf(file, words, variables);
  return {
    ...parsed,
    includes: includesOf(commands),
    version: releaseOf(commands),
    hasCommandLine: isCommandLine(words) && parsed.hasCommandLine,
  };
}

/** k3s and RKE2 pass on only what the user adds to their own settings. */
function isCommandLine(words: Argument[] | undefined): boolean {
  return words?.every((it) => !it.isEtcdArg) ?? false;
}

/** To systemd, `DAEMON_ARGS=--a --b` is one value even with no quotes. */
function withBareValueJoined(command: Word[], etcdWords: Word[] | undefined): Word[] {
  const [first] = command;
  if (!first || etcdWords || !/^\w+=-/.test(first.text)) return command;
  return [{ ...first, text: command.map((it) => it.text).join(' ') }];
}

/** A directive, with the lines that continue it and any comments among them. */
const DIRECTIVE =
  /^[ \t]*(Environment|EnvironmentFiles?|ExecStart)[ \t]*=((?:.*\\\n(?:[ \t]*[#;].*\n)*)*.*)/gm;

/** A systemd unit, a drop-in, or the output of `systemctl cat` or `systemctl show`. */
export function parseUnit(file: string, text: string, outside: Variables): Parsed {
  const variables: Variables = new Map();
  const includes: Include[] = [];
  const cancels: Parsed['cancels'] = [];
  const ineffective: string[] = [];
  let start: Word[][] = [];
  const read = (): Parsed => {
    // A command may set variables too, as `env` and `docker run -e` do.
    const all = new Map(variables);
    assign(all, start.flat());
    return settingsOf(file, etcdArguments(file, start), all, outside);
  };
  let [line, counted] = [1, 0];
  for (const { 1: directive = '', 2: value = '', index } of text.matchAll(DIRECTIVE)) {
    line += countLineEnds(text.slice(counted, index));
    counted = index;
    const tidy = value.replace(/(?<=\n)[ \t]*[#;].*/g, '\\').replace('argv[]=', '');
    const commands = splitCommands(tidy, { file, line });
    const [, optional, path] = /^(-)?(.*)/.exec(commands[0]?.[0]?.text ?? '') ?? [];
    // An empty directive cancels the earlier ones.
    if (commands.length === 0) {
      ineffective.push(...read().settings.map((it) => it.name));
      if (directive === 'ExecStart') cancels.push('flag', 'etcd-arg');
      if (directive === 'Environment') cancels.push('variable');
    }
    if (directive === 'ExecStart') start = commands;
    else if (directive !== 'Environment')
      includes.push(
        ...(path ? [{ line, written: directive, path, isOptional: Boolean(optional) }] : []),
      );
    else if (commands.length === 0) variables.clear();
    else assign(variables, commands.flat());
  }
  const parsed = read();
  return {
    ...parsed,
    includes: [...includes, ...includesOf(start)],
    ineffective: [...ineffective, ...(parsed.ineffective ?? [])],
    cancels,
    version: releaseOf(start),
    // To systemd, a variable that neither the unit nor its files set is empty.
    hasCommandLine: isCommandLine(etcdArguments(file, start)),
  };
}
