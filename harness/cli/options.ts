import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Timing } from '../model/settings.ts';
import { parseVersion, type Version, whyNotAVersion } from '../model/version.ts';

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

export function version(text: string): Version {
  const parsed = parseVersion(text);
  if (!parsed) throw new InvalidArgumentError(`${whyNotAVersion(text)}.`);
  return parsed;
}

/** Makes a parser gather every value of a repeated option or argument. */
export function each<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

function shard(text: string): SelectionFlags['shard'] {
  const [, index = 0, total = 0] = /^(\d+)\/(\d+)$/.exec(text)?.map(Number) ?? [];
  if (index < 1 || index > total)
    throw new InvalidArgumentError('It must be I/N with I from 1 to N, such as 2/4.');
  return { index, total };
}

function binary(text: string, earlier: Record<Version, string> = {}): Record<Version, string> {
  const [, release, path] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!release || !path)
    throw new InvalidArgumentError('It must be VERSION=PATH, such as 3.5.21=./bin.');
  return { ...earlier, [version(release)]: path };
}

export interface SelectionFlags {
  case?: string[];
  shard?: { index: number; total: number };
  json?: boolean;
}

export interface RunFlags extends SelectionFlags {
  out?: string;
  repeat?: number;
  jobs?: number;
  seed?: number;
  timing?: Timing;
  runtime?: 'process' | 'container';
  binary?: Record<Version, string>;
  dryRun?: boolean;
  keep?: boolean;
}

const FLAGS = {
  case: () =>
    new Option('--case <name>', 'only this case or grid; may be repeated').argParser(each(String)),
  shard: () =>
    new Option('--shard <i/n>', 'only the Ith of N shares of the cases').argParser(shard),
  out: () =>
    new Option('--out <dir>', 'where to write the report (default: a new folder under reports/)'),
  repeat: () =>
    new Option('--repeat <n>', 'run each case N times').argParser(wholeNumber(1, 10_000)),
  jobs: () =>
    new Option(
      '--jobs <n>',
      "how many cases run at once (default: by the machine's cores)",
    ).argParser(wholeNumber(1, 64)),
  seed: () =>
    new Option('--seed <n>', 'seed for random choices (default: 1)').argParser(
      wholeNumber(0, 2 ** 32),
    ),
  timing: () =>
    new Option('--timing <timing>', "real is etcd's defaults, with no shortcut").choices([
      'fast',
      'real',
    ]),
  runtime: () =>
    new Option('--runtime <runtime>', 'how members run (default: process)').choices([
      'process',
      'container',
    ]),
  binary: () =>
    new Option(
      '--binary <version=path>',
      'your own build in place of a release; may be repeated',
    ).argParser(binary),
  dryRun: () => new Option('--dry-run', 'print the numbered plan, and start nothing'),
  keep: () => new Option('--keep', "leave each cluster's data folders"),
  json: () => new Option('--json', 'print JSON on standard output'),
} satisfies Record<keyof RunFlags, () => Option>;

type FlagName = keyof RunFlags;

export function allFlagsBut(...names: FlagName[]): FlagName[] {
  return (Object.keys(FLAGS) as FlagName[]).filter((it) => !names.includes(it));
}

/** Gives a command some of the shared flags, or by default all. */
export function withFlags(command: Command, names = allFlagsBut()): Command {
  for (const name of names) command.addOption(FLAGS[name]());
  return command;
}
