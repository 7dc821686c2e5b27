import { type Command, InvalidArgumentError, Option } from 'commander';
import type * as z from 'zod';
import type { Timing } from '../model/settings.ts';
import { version as release } from '../model/steps/fields.ts';
import type { Version } from '../model/version.ts';
import { OPTIONS, type Selection } from '../runner/options.ts';

function checked<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw new InvalidArgumentError(`${error.issues[0]?.message.replace(/^must/, 'It must') ?? ''}.`);
}

const digits = (text = ''): number => (/^\d+$/.test(text) ? Number(text) : NaN);

/** The limit catches a slip of the finger. */
export function numberFor(
  option: 'repeat' | 'jobs' | 'seed',
  most: number,
): (text: string) => number {
  return (text) => checked(OPTIONS[option].max(most, `must be at most ${most}`), digits(text));
}

export const version = (text: string): Version => checked(release, text);

/** Makes a parser gather every value of a repeated option or argument. */
export function each<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

function shard(text: string): Selection['shard'] {
  const [, index, total] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  if (!total) throw new InvalidArgumentError('It must be I/N, such as 2/4.');
  return checked(OPTIONS.shard, { index: digits(index), total: digits(total) });
}

function binary(text: string, earlier: Record<Version, string> = {}): Record<Version, string> {
  const [, name, path] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!name || !path)
    throw new InvalidArgumentError('It must be VERSION=PATH, such as 3.5.21=./bin.');
  return { ...earlier, [version(name)]: path };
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
    new Option('--repeat <n>', 'run each case N times').argParser(numberFor('repeat', 10_000)),
  jobs: () =>
    new Option(
      '--jobs <n>',
      "how many cases run at once (default: by the machine's cores)",
    ).argParser(numberFor('jobs', 64)),
  seed: () =>
    new Option('--seed <n>', 'seed for random choices (default: 1)').argParser(
      numberFor('seed', 2 ** 32),
    ),
  timing: () =>
    new Option('--timing <timing>', "real is etcd's defaults, with no shortcut").choices(
      OPTIONS.timing.options,
    ),
  runtime: () =>
    new Option('--runtime <runtime>', 'how members run (default: process)').choices(
      OPTIONS.runtime.options,
    ),
  binary: () =>
    new Option(
      '--binary <version=path>',
      'your own build in place of a release; may be repeated',
    ).argParser(binary),
  dryRun: () => new Option('--dry-run', 'print the numbered plan, and start nothing'),
  keep: () => new Option('--keep', "leave each cluster's data directories"),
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
