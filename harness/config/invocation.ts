import { parseVersion, type Version } from '../model/version.ts';
import { takesValue } from '../model/version-table.ts';
import { type Include, type Parsed, remark, type Setting } from './config.ts';
import { splitCommands, type Word } from './shell-words.ts';
import { flagOfKey, flagOfVariable } from './spellings.ts';

/** Variables by name, each with the line that sets it. */
export type Variables = Map<string, Word>;

/** A word of etcd's command line, or one that k3s or RKE2 passes on in a YAML file. */
export interface Argument extends Word {
  isEtcdArg?: boolean;
}

/** The program, perhaps with its version in its name, or an image whose entry point it is. */
const PROGRAM = /^[-@+!]*([^\s=]*\/)?etcd(-wrapper|\.exe|[-_]?v?\d[\w.-]*|:[\w.-]+)?$/;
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
    const [, name, value = ''] = /^(?:--env=)?(\w+)=([^]*)$/.exec(text) ?? [];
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

/** The words after `etcd` in the last command that starts it, even if that is inside `sh -c`. */
export function etcdArguments(file: string, commands: Word[][]): Argument[] | undefined {
  const starts = commands.map((words) => argumentsIn(file, words)).filter((it) => it !== undefined);
  // `grep etcd` looks like a start with no arguments.
  return starts.findLast((it) => it.length > 0) ?? starts.at(-1);
}

function argumentsIn(file: string, words: Word[]): Argument[] | undefined {
  const previous = (index: number) => words[index - 1]?.text ?? '';
  const program = words.findIndex(
    (it, index) =>
      PROGRAM.test(it.text) &&
      (it.text.includes(':') || !TAKES_A_VALUE.test(previous(index))) &&
      /^[-$]/.test(words[index + 1]?.text ?? '-'),
  );
  if (program >= 0) return words.slice(program + 1);
  const passedOn = valuesOf('--etcd-arg', words);
  if (passedOn.length > 0)
    return passedOn.map((it) => ({ ...it, text: it.text.replace(/^-*/, '--'), isEtcdArg: true }));
  const script = words.find((_, index) => /^-[a-z]*c$/.test(previous(index)));
  return script && etcdArguments(file, splitCommands(script.text, { file, ...script }));
}

/** Each value that a command gives to one flag. */
function valuesOf(flag: string, words: Word[]): Word[] {
  return words.flatMap((word, index) => {
    if (word.text === flag) return words[index + 1] ?? [];
    return word.text.startsWith(`${flag}=`)
      ? { ...word, text: word.text.slice(flag.length + 1) }
      : [];
  });
}

/** The files from which a shell or a container engine takes variables. */
export function includesOf(commands: Word[][]): Include[] {
  const named =
    (written: string) =>
    ({ text: path, line }: Word) => ({ line, written, path });
  return commands.flatMap((words) => {
    const [first, file] = words[0]?.text === 'then' ? words.slice(1) : words;
    const sourced = file && /^(\.|source)$/.test(first?.text ?? '') ? [file] : [];
    return [
      ...sourced.map(named('source')),
      ...valuesOf('--env-file', words).map(named('--env-file')),
    ];
  });
}

/** The release in an image's tag or a program's name. Kubernetes tags 3.5.21-0, and Bitnami 3.5.21-debian-12. */
export function releaseInName(name: string): Version | undefined {
  return parseVersion(
    /(?<![\d.])3\.\d+\.\d+(-(alpha|beta|rc)\.\d+)?(?![\d.])/.exec(name)?.[0] ?? '',
  );
}

/** The release that a command names its etcd by, if it does. */
export function releaseOf(commands: Word[][]): Version | undefined {
  return commands
    .flat()
    .map(({ text }) => (PROGRAM.test(text) ? releaseInName(text) : undefined))
    .find(Boolean);
}

/**
 * The settings of a command line and of a file's variables. `outside` has other files' variables. The
 * command line is not whole if it takes further words from a variable that no file sets.
 */
export function settingsOf(
  file: string,
  words: Argument[] | undefined,
  variables: Variables,
  outside: Variables = new Map(),
): Parsed {
  const all = new Map([...outside, ...variables]);
  const extra = [...variables].filter(([name]) => EXTRA_FLAGS.test(name));
  const expanded = (words ?? extra.map(([name, { line }]) => ({ text: `$${name}`, line }))).flatMap(
    (word) => {
      const name = /^\$\{?(\w+)\}?$/.exec(word.text)?.[1] ?? '';
      const list = all.get(name);
      return list?.text.trimStart().startsWith('-')
        ? splitCommands(list.text, { file, line: variables.get(name)?.line ?? word.line }).flat()
        : [{ ...word, text: expand(word.text, all) }];
    },
  );
  const flags = flagsIn(expanded);
  const mayHoldFlags = ({ text }: Word): boolean =>
    text.startsWith('$') && !flags.some((it) => it.value === text);
  const ofEtcd = [...variables]
    .filter(([name]) => name.startsWith('ETCD_') && !EXTRA_FLAGS.test(name))
    .map(([written, { text: value, line }]): Setting => ({
      name: flagOfVariable(written),
      value,
      form: 'variable',
      written,
      line,
    }));
  const fromVariables = ofEtcd.filter((it) => it.value);
  const flagNames = new Set(flags.map((it) => it.name));
  return {
    settings: [...fromVariables.filter((it) => !flagNames.has(it.name)), ...flags],
    hasCommandLine: !expanded.some(mayHoldFlags),
    ineffective: ofEtcd.filter((it) => !it.value).map((it) => it.name),
    warnings: fromVariables
      .filter((it) => flagNames.has(it.name))
      .map((it) =>
        remark(it, 'is also given as a flag, which keeps etcd 3.4 and later from starting'),
      ),
  };
}

function flagsIn(words: Argument[]): Setting[] {
  const settings: Setting[] = [];
  let taken = -1;
  for (const [index, { text, line, isEtcdArg }] of words.entries()) {
    const [, written, name, attached] = /^(--?(\w[\w-]*))(?:=([^]*))?$/.exec(text.trim()) ?? [];
    if (index === taken || !written || !name) continue;
    const next = words[index + 1]?.text;
    if (attached === undefined && next !== undefined && isValueOf(name, next)) taken = index + 1;
    const value = attached ?? (taken > index ? next : undefined) ?? 'true';
    settings.push(
      isEtcdArg
        ? { name: flagOfKey(name), value, form: 'etcd-arg', written: name, line }
        : { name, value, form: 'flag', written, line },
    );
  }
  return settings;
}

/** As in Go, a flag that needs a value takes the next word, even one that begins with a dash. */
function isValueOf(flag: string, next: string): boolean {
  if (takesValue(flag)) return true;
  return !next.startsWith('-') && !EXTRA_FLAGS.test(next.replace(/[${}]/g, ''));
}
