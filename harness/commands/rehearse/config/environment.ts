import { type Parsed, remark } from './config.ts';
import { assign, etcdArguments, settingsOf, type Variables } from './invocation.ts';
import { countLineEnds, splitCommands, type Word } from './shell-words.ts';

/** An environment file, or a script that sets variables and starts etcd. */
export function parseEnvironment(file: string, text: string): Parsed {
  const tidy = text
    // systemd allows these two; a shell does not.
    .replace(/^[ \t]*;.*/gm, '')
    .replace(/^([ \t]*(?:export[ \t]+)?\w+)[ \t]*=[ \t]*(?=[^\s#])/gm, '$1=');
  const commands = splitCommands(tidy, { file });
  const variables: Variables = new Map();
  const words = etcdArguments(file, commands);
  for (const command of commands) assign(variables, withBareValueJoined(command, words));
  return settingsOf(file, words, variables);
}

/** To systemd, `DAEMON_ARGS=--a --b` is one value even with no quotes. */
function withBareValueJoined(command: Word[], etcdWords: Word[] | undefined): Word[] {
  const [first] = command;
  if (!first || etcdWords || !/^\w+=-/.test(first.text)) return command;
  return [{ ...first, text: command.map((it) => it.text).join(' ') }];
}

/** A directive, with the lines that continue it and any comments among them. */
const DIRECTIVE =
  /^[ \t]*(Environment|EnvironmentFile|ExecStart)[ \t]*=((?:.*\\\n(?:[ \t]*[#;].*\n)*)*.*)/gm;

/** A systemd unit, a drop-in, or the output of `systemctl cat`. */
export function parseUnit(file: string, text: string): Parsed {
  const variables: Variables = new Map();
  const unopened: Parsed['warnings'] = [];
  let start: Word[][] = [];
  let [line, counted] = [1, 0];
  for (const { 1: directive = '', 2: value = '', index } of text.matchAll(DIRECTIVE)) {
    line += countLineEnds(text.slice(counted, index));
    counted = index;
    const commands = splitCommands(value.replace(/(?<=\n)[ \t]*[#;].*/g, '\\'), { file, line });
    if (directive === 'ExecStart') start = commands;
    else if (directive === 'EnvironmentFile') {
      const reason = 'names a file that was not opened: the settings in it are not tested';
      unopened.push(remark({ line, written: directive }, reason));
    } else if (commands.length === 0) variables.clear();
    else assign(variables, commands.flat());
  }
  const { settings, warnings } = settingsOf(file, etcdArguments(file, start), variables);
  return { settings, warnings: [...unopened, ...warnings] };
}
