import * as z from 'zod';
import { withAddedFlags } from '../../config/added-flags.ts';
import type { Config } from '../../config/config.ts';
import { withCommandLines } from '../../config/live.ts';
import { readConfig } from '../../config/read.ts';
import { type ConfigSplit, splitConfig } from '../../config/split.ts';
import type { ClusterFinding } from '../../diagnose/diagnosis.ts';
import type { ListedMember } from '../../diagnose/evidence.ts';
import { ACCESS_OPTIONS, type AccessOptions } from '../../live/access.ts';
import { WrittenBuiltInClient } from '../../matrix/schema.ts';
import { type BuiltInClient, DEFAULT_KUBERNETES, KUBE_APISERVER } from '../../model/client.ts';
import { MOST_MEMBERS, type Timing } from '../../model/settings.ts';
import {
  compareVersions,
  hopsOf,
  minorOf,
  minorsBetween,
  parseMinor,
  type Version,
} from '../../model/version.ts';
import { latestOf, releaseNamed } from '../../model/version-table.ts';
import { placeOfMember } from '../../route/deployment.ts';
import { type Profile, profilesNamed } from '../../route/profiles.ts';
import { type Route, versionsTo } from '../../route/route.ts';
import { checkOptions, type ProgramOptions } from '../../runner/options.ts';
import { ReproError } from '../../util/errors.ts';
import { unique } from '../../util/lists.ts';
import { unknown } from '../../util/wording.ts';
import { readMemberList } from '../inspect/member-list.ts';
import type { RunOptions } from '../run.ts';
import { type Backup, examineBackup } from './backup.ts';
import { examineLive, type Live } from './live.ts';
import { toolOf } from './tool.ts';

interface SubjectOptions
  extends Pick<ProgramOptions, 'runtime' | 'signal' | 'onProgress'>, Partial<AccessOptions> {
  /** With `endpoints`: seed the clusters from a private copy of the live cluster's data. */
  copyData?: boolean;
  /** Files of Prometheus rules and Grafana dashboards, to check against the metrics that go away. */
  monitoring?: string[];
  /** A minor version or a release, to which the route is chosen from the one version given. */
  to?: string;
  /** Names of profiles; by default the tool that the config shows, or else the common ones. */
  like?: string[];
  /** The file that configures a member, or several that do so together. */
  config?: string | string[];
  /** A backup to seed the clusters from. It is only read. */
  snapshot?: string;
  /** A file with the output of `etcdctl member list`, to name the members and inspect the backup by. */
  members?: string;
  /** Names of built-in clients, each with `@VERSION` if it is not to be the default. */
  client?: string[];
  /** Whether the cluster has authentication on, if neither config nor backup tells so. */
  auth?: boolean;
  /** How many members it has; by default as the backup or the config tells, or else three. */
  size?: number;
  timing?: Timing;
}

export type RehearseOptions = RunOptions & SubjectOptions;

/** The upgrade in question, and all that the user told of their cluster. */
export interface Subject extends Route, Pick<SubjectOptions, 'runtime'> {
  /** The runbook follows the first of them. */
  profiles: [Profile, ...Profile[]];
  /** Whose commands the runbook gives. */
  platform: string;
  clients: BuiltInClient[];
  size: number;
  hasAuth: boolean;
  timing: Timing;
  /** `read` holds the file's real values, so only `split` may be printed. */
  config?: { read: Config; split: ConfigSplit };
  backup?: Backup;
  live?: Live;
  /** The members that `--members` names. */
  listed?: ListedMember[];
}

export type SubjectFinding = Omit<ClusterFinding, 'source'> & { isOf: 'cluster' | 'backup' };

/** What is wrong with the live cluster, and the damage in the backup. */
export function findingsOf({ live, backup }: Pick<Subject, 'live' | 'backup'>): SubjectFinding[] {
  return [
    ...(live?.findings ?? []).map((it): SubjectFinding => ({ ...it, isOf: 'cluster' })),
    ...(backup?.damage ?? []).map((it): SubjectFinding => ({ ...it, isOf: 'backup' })),
  ];
}

const file = z.string();
const OPTIONS = {
  ...ACCESS_OPTIONS,
  copyData: z.boolean(),
  monitoring: z.array(file.min(1)),
  to: z.string(),
  like: z.array(z.string()),
  client: z.array(z.string()),
  config: z.union([file, z.array(file).min(1)]),
  snapshot: file,
  members: file,
  auth: z.boolean(),
  size: z.int().min(1).max(MOST_MEMBERS),
};

/** With `copyData`, the live cluster's data goes to `copyTo`. Without that file, nothing is copied. */
export async function readSubject(
  given: string[],
  options: SubjectOptions,
  copyTo?: string,
): Promise<Subject> {
  checkSubjectOptions(given, options);
  const {
    to,
    snapshot,
    members,
    endpoints,
    runtime,
    signal,
    onProgress,
    timing = 'fast',
  } = options;
  const clients = unique(options.client ?? []).map(clientNamed);
  const files =
    options.config === undefined ? undefined : await readConfig(...[options.config].flat());
  const listed = members === undefined ? undefined : await readMemberList(members);
  const say = (text: string): void => onProgress?.({ subject: 'Your cluster', text, done: true });
  const live = endpoints && (await examineLive({ ...options, endpoints }, { copyTo, signal, say }));

  const { first, rest } = readPath(live ? pathFrom(live.version, given) : given, to);
  const merged = configOf(files, live);
  const tool = toolOf(options.like, merged?.tool, files?.kind, live !== undefined);
  const read = merged && withAddedFlags(merged, tool.platform, first);
  const config = read && { read, split: splitConfig(read, first) };
  const backup =
    snapshot === undefined
      ? await copyOf(live, copyTo, [first, ...rest])
      : await examineBackup(snapshot, [first, ...rest], members);
  const hasAuth = [options.auth, read?.hasAuth, backup?.hasAuth, live?.hasAuth].includes(true);
  const sizes = [
    options.size,
    live?.voters,
    backup?.size,
    listed?.filter((it) => !it.learner).length,
    config?.split.shape.size,
  ];
  const [goal = first] = rest;
  return {
    ...tool,
    versions: to === undefined ? [first, ...rest] : versionsTo(first, goal, hasAuth),
    isChosen: to !== undefined,
    damage: unique(findingsOf({ live, backup }).map((it) => it.signature)),
    size: Math.min(sizes.find(Boolean) ?? 3, MOST_MEMBERS),
    clients,
    hasAuth,
    timing,
    runtime,
    config,
    backup,
    live,
    listed,
  };
}

/** Whatever can be refused is refused before the cluster is called. */
function checkSubjectOptions(given: string[], options: SubjectOptions): void {
  checkOptions(options, OPTIONS);
  const { endpoints, copyData, snapshot, members, to } = options;
  profilesNamed(options.like);
  if (!endpoints || given.length > 0) readPath(given, to);
  else if (to === undefined) throw new ReproError('give your goal with --to, such as --to 3.7');
  if (options.monitoring?.length && options.runtime === 'container')
    throw new ReproError(
      '--monitoring measures the releases as processes, so leave out --runtime container',
    );
  if (copyData && !endpoints)
    throw new ReproError('--copy-data copies from the live cluster, so it needs --endpoints');
  if (copyData && snapshot !== undefined)
    throw new ReproError('give either --copy-data or --snapshot, since each seeds the clusters');
  if (endpoints && members !== undefined)
    throw new ReproError(
      'with --endpoints the cluster lists its own members, so leave out --members',
    );
}

function pathFrom(running: Version, given: string[]): string[] {
  const [first] = given;
  if (first === undefined) return [running];
  if (releaseNamed(first) === running) return given;
  throw new ReproError(`the cluster runs ${running}, and the path begins with ${first}`);
}

function configOf(files: Config | undefined, live: Live | undefined): Config | undefined {
  const commandLines = (live?.members ?? []).flatMap(({ name, config }) =>
    config ? { place: placeOfMember(name), config } : [],
  );
  if (commandLines.length === 0) return files;
  // A member that did not show its command line may have flags that the others lack.
  const hasCommandLine = commandLines.length === live?.members.length;
  return { ...withCommandLines(commandLines, files), hasCommandLine };
}

/** The live cluster has told its damage already, and with more to go by than one store. */
async function copyOf(
  live: Live | undefined,
  file: string | undefined,
  path: Version[],
): Promise<Backup | undefined> {
  if (!live?.isCopied || !file) return undefined;
  return {
    ...(await examineBackup(file, path, undefined)),
    size: live.voters,
    damage: [],
    doubts: [],
  };
}

function readPath(path: string[], to: string | undefined): { first: Version; rest: Version[] } {
  const [first] = path.slice(0, 1).map(releaseNamed);
  const minor = path.slice(1).map(parseMinor).findLast(Boolean);
  if (first && minor)
    throw new ReproError(
      `${minor} is a minor version, not a release. To have the route chosen, give: rehearse ${first} --to ${minor}`,
    );
  const rest = path.slice(1).map(releaseNamed);
  if (!first || (rest.length === 0) === (to === undefined)) {
    throw new ReproError(
      'give the release that you run today or --endpoints, and then either --to with your goal, or each release that you go through',
    );
  }
  if (to === undefined) return { first, rest };
  const goalMinor = parseMinor(to);
  const goal = goalMinor ? latestOf(goalMinor) : releaseNamed(to);
  const refusal = (cause: string): Error => new ReproError(`--to ${to}: ${cause}`);
  if (minorOf(goal) === minorOf(first) && goalMinor && compareVersions(goal, first) <= 0)
    throw refusal(`this tool knows no later patch of ${goalMinor} than ${first}`);
  if (compareVersions(goal, first) <= 0)
    throw refusal(`${goal} is not later than ${first}. To go down, give each release of the path`);
  if (hopsOf(versionsTo(first, goal, false)).some((it) => minorsBetween(it.from, it.to) > 1))
    throw refusal(
      'this tool knows no release of a minor version on the way. Give each release of the path',
    );
  return { first, rest: [goal] };
}

function clientNamed(text: string): BuiltInClient {
  const [name = '', version = DEFAULT_KUBERNETES] = text.split(/[@=]/);
  if (name !== KUBE_APISERVER) throw new ReproError(unknown('client', name, [KUBE_APISERVER]));
  const { data, error } = WrittenBuiltInClient.required().safeParse({ name, version });
  if (data) return data;
  throw new ReproError(`--client ${text}: its version ${error.issues[0]?.message ?? ''}`);
}
