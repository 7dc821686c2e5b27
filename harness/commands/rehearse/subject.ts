import * as z from 'zod';
import { WrittenBuiltInClient } from '../../matrix/schema.ts';
import { type BuiltInClient, DEFAULT_KUBERNETES, KUBE_APISERVER } from '../../model/client.ts';
import type { Timing } from '../../model/settings.ts';
import { parseVersion, type Version, whyNotAVersion } from '../../model/version.ts';
import { checkOptions } from '../../runner/options.ts';
import { ReproError } from '../../util/errors.ts';
import { unique } from '../../util/lists.ts';
import { unknown } from '../../util/wording.ts';
import { type Backup, examineBackup } from './backup.ts';
import type { Config } from './config/config.ts';
import { readConfig } from './config/read.ts';
import { type ConfigSplit, splitConfig } from './config/split.ts';
import { type Profile, profilesNamed } from './profiles.ts';

export interface SubjectOptions {
  /** Names of profiles; by default the common ones. */
  like?: string[];
  /** The file that configures a member, or several that do so together. */
  config?: string | string[];
  /** A backup to seed the clusters from. It is only read. */
  snapshot?: string;
  /** A file with the output of `etcdctl member list`, to inspect the backup by. */
  members?: string;
  /** Names of built-in clients, each with `@VERSION` if it is not to be the default. */
  client?: string[];
  timing?: Timing;
}

/** The upgrade in question, and all that the user told of their cluster. */
export interface Subject {
  /** Every member is restarted before each hop to a new minor version, which repairs some damage. */
  restarts?: boolean;
  versions: Version[];
  profiles: Profile[];
  clients: BuiltInClient[];
  timing: Timing;
  /** `read` holds the file's real values: only `split` may be printed. */
  config?: { read: Config; split: ConfigSplit };
  backup?: Backup;
}

export async function readSubject(path: string[], options: SubjectOptions): Promise<Subject> {
  const file = z.string();
  checkOptions(options, {
    like: z.array(z.string()),
    client: z.array(z.string()),
    config: z.union([file, z.array(file).min(1)]),
    snapshot: file,
    members: file,
  });
  const { like, config, snapshot, members, timing = 'fast' } = options;
  const versions = path.map((text) => {
    const version = parseVersion(text);
    if (!version) throw new ReproError(whyNotAVersion(text));
    return version;
  });
  const [firstVersion, firstHop] = versions;
  if (!firstVersion || !firstHop) {
    throw new ReproError('give the release that you run today, and then each that you go to');
  }
  if (members !== undefined && snapshot === undefined) {
    throw new ReproError('--members tells of a backup, so it needs --snapshot');
  }
  const profiles = profilesNamed(like);
  const read = config === undefined ? undefined : await readConfig(...[config].flat());
  return {
    versions,
    profiles,
    clients: unique(options.client ?? []).map(clientNamed),
    timing,
    config: read && { read, split: splitConfig(read, firstVersion) },
    backup: snapshot === undefined ? undefined : await examineBackup(snapshot, versions, members),
  };
}

function clientNamed(text: string): BuiltInClient {
  const [name = '', version = DEFAULT_KUBERNETES] = text.split(/[@=]/);
  if (name !== KUBE_APISERVER) throw new ReproError(unknown('client', name, [KUBE_APISERVER]));
  const { data, error } = WrittenBuiltInClient.required().safeParse({ name, version });
  if (data) return data;
  throw new ReproError(`--client ${text}: its version ${error.issues[0]?.message ?? ''}`);
}
