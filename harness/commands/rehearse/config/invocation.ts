import { type Parsed, remark, type Setting } from './config.ts';
import { splitCommands, type Word } from './shell-words.ts';

/** Variables by name, each with the line that sets it. */
export type Variables = Map<string, Word>;

const PROGRAM = /^[-@+!]*([^\s:=]*\/)?etcd(-wrapper|\.exe)?$/;
/** After one of these, `etcd` is a user or a container's name. */
const TAKES_A_VALUE = /^(--[^=]+|-[ug])$/;
/** By custom a unit appends these to etcd's command line. */
const EXTRA_FLAGS = /^((DAEMON|ETCD\w*)_(ARGS|OPTS|OPTIONS|FLAGS)|OPTIONS)$/;
const REFERENCE = /\$(?:\{(\w+)\}|\((\w+)\)|(\w+))/g;
/** A value that is built from itself could otherwise double on every line. */
const LONGEST_VALUE = 4096;

/** Takes note of each word of the form `NAME=value`. */
export function assign(variables: Variables, words: Word[]): void {
  for (const { text, line } of words) {
    const [, name, value = ''] = /^(\w+)=([^]*)$/.exec(text) ?? [];
    if (name) variables.set(name, { text: expand(value, variables), line });
  }
}

/** Fills in the variables that this file sets. The others stay as they are written. */
function expand(text: string, variables: Variables): string {
  let room = LONGEST_VALUE;
  return text.replace(REFERENCE, (whole, braced?: string, bracketed?: string, bare?: string) => {
    const value = variables.get(braced ?? bracketed ?? bare ?? '')?.text ?? whole;
    return (room -= value.length) < 0 ? whole : value;
  });
}

/** The words after `etcd` in the last command that starts it, be that inside `sh -c`. */
export function etcdArguments(file: string, commands: Word[][]): Word[] | undefined {
  for (const words of commands.toReversed()) {
    const previous = (index: number) => words[index - 1]?.text ?? '';
    const program = words.findIndex(
      (it, index) => PROGRAM.test(it.text) && !TAKES_A_VALUE.test(previous(index)),
    );
    if (program >= 0 && (words[program + 1]?.text ?? '-').match(/^[-$]/)) {
      return words.slice(program + 1);
    }
    const script = words.find((_, index) => /^-[a-z]*c$/.test(previous(index)));
    const inner = script && etcdArguments(file, splitCommands(script.text, { file, ...script }));
    if (inner) return inner;
  }
  return undefined;
}

/** What etcd makes of a command line, if the file has one, and an environment. */
export function settingsOf(file: string, words: Word[] | undefined, variables: Variables): Parsed {
  const extra = [...variables].filter(([name]) => EXTRA_FLAGS.test(name));
  const flags = flagsIn(
    (words ?? extra.map(([name, { line }]) => ({ text: `$${name}`, line }))).flatMap((word) => {
      const list = variables.get(/^\$\{?(\w+)\}?$/.exec(word.text)?.[1] ?? '');
      return list?.text.trimStart().startsWith('-')
        ? splitCommands(list.text, { file, line: list.line }).flat()
        : [{ ...word, text: expand(word.text, variables) }];
    }),
  );
  const fromVariables = [...variables]
    .filter(([name, { text }]) => name.startsWith('ETCD_') && !EXTRA_FLAGS.test(name) && text)
    .map(([written, { text, line }]): Setting => {
      const name = written.slice('ETCD_'.length).toLowerCase().replaceAll('_', '-');
      return { name, value: text, form: 'variable', written, line };
    });
  const flagNames = new Set(flags.map((it) => it.name));
  return {
    settings: [...fromVariables.filter((it) => !flagNames.has(it.name)), ...flags],
    warnings: fromVariables
      .filter((it) => flagNames.has(it.name))
      .map((it) => remark(it, `is also given as --${it.name}, which stops etcd 3.4 and later`)),
  };
}

function flagsIn(words: Word[]): Setting[] {
  return words.flatMap(({ text, line }, index): Setting[] => {
    const [, written, name, attached] = /^(--?(\w[\w-]*))(?:=([^]*))?$/.exec(text.trim()) ?? [];
    if (!written || !name) return [];
    const next = words[index + 1]?.text ?? '-';
    const isValue = !next.startsWith('-') && !EXTRA_FLAGS.test(next.replace(/[${}]/g, ''));
    return [{ name, value: attached ?? (isValue ? next : 'true'), form: 'flag', written, line }];
  });
}
