import { isDeepStrictEqual } from 'node:util';
import { toYaml } from '../../matrix/write.ts';
import type { Flags } from '../../model/settings.ts';
import { hopsOf, minorsBetween } from '../../model/version.ts';
import { has } from '../../model/version-table.ts';
import { groupBy } from '../../util/lists.ts';
import { and } from '../../util/wording.ts';
import type { CaseDefinition } from '../run.ts';
import {
  canDowngrade,
  pathAsGiven,
  pathDowngrading,
  pathInOrders,
  pathRollingBack,
  unlessEmpty,
} from './paths.ts';
import type { Profile } from './profiles.ts';
import type { Subject } from './subject.ts';

export const CASES = {
  asWritten: 'config-as-written',
  edited: 'config-edited',
  rollBack: 'roll-back',
  downgrade: 'downgrade',
};

/** These cost seconds at every step, so at fast timing only the config's own cases have them. */
const PACE = ['heartbeat-interval', 'election-timeout', 'strict-reconfig-check'];

/** So low that a member always has a recent snapshot, and every joiner is sent one. */
const BUSY_SNAPSHOT_COUNT = '5';

const DEFAULT_QUOTA_BYTES = 2 * 1024 ** 3;
const MOST_MEMBERS = 9;
/** Each such hop doubles the cases. */
const MOST_HOPS_IN_OWN_ORDER = 3;

/** The matrix of a rehearsal, as text. It holds nothing of the user's but the backup's path. */
export function matrixFor(subject: Subject): string {
  const { versions, profiles, timing, config, backup } = subject;
  const cases = [
    ...profiles.flatMap((it) => procedures(subject, it)),
    ...clientCases(subject),
    ...configCases(subject),
    ...rollbackCases(subject),
  ];
  return toYaml({
    schema: 1,
    title: `A rehearsal of ${versions.join(' → ')}`,
    cluster: {
      // The members that a case starts with only make way for the restored ones.
      size: backup ? 1 : sizeOf(subject),
      timing,
      traffic: true,
      peerUrls: config?.split.shape.peerUrls,
      tls: tlsOf(subject),
    },
    upgrade: hopsWithLeaderTransfer(subject).includes(true) ? undefined : { leader: 'unsteered' },
    cases: cases.map(({ path: [firstVersion, ...rest], ...keys }) => {
      const restore = backup && {
        restore: { file: backup.file, with: backup.restoreWith, size: sizeOf(subject) },
      };
      // A backup brings its own users.
      const setup = restore ?? (config?.read.hasAuth ? 'enable-auth' : undefined);
      return { ...keys, path: [firstVersion, ...(setup ? [setup] : []), ...rest] };
    }),
  });
}

export function sizeOf({ backup, config }: Subject): number {
  const told = [backup?.size, config?.split.shape.size].find(Boolean);
  return Math.min(told ?? 3, MOST_MEMBERS);
}

function hopsWithLeaderTransfer({ versions }: Subject): boolean[] {
  return hopsOf(versions).map(({ from, to }) => has(from, 'moveLeader') && has(to, 'moveLeader'));
}

/** With authentication on, the harness gets in by its certificate. */
function tlsOf({ backup, config }: Subject): boolean | undefined {
  return backup?.hasAuth ? true : config?.split.shape.tls;
}

/** The tool's procedure on a cluster that has taken a raft snapshot, and on one that has not. */
function procedures(subject: Subject, profile: Profile): CaseDefinition[] {
  const { name, about, strategy } = profile;
  const [firstVersion = ''] = subject.versions;
  const canTransfer = hopsWithLeaderTransfer(subject);
  const isAlone = sizeOf(subject) === 1;
  const bootstrap =
    profile.bootstrap === 'learners' && !has(firstVersion, 'learners')
      ? 'voters'
      : profile.bootstrap;
  const choice = <T>(values: T[]): T | T[] | undefined =>
    isAlone || values.length === 1 ? values[0] : values;

  // An admin need not keep to one order, and some damage shows only if the order changes.
  const variesByHop =
    !isAlone && profile.order.length > 1 && canTransfer.length <= MOST_HOPS_IN_OWN_ORDER;

  const procedure = (suffix: string, history: string, flags: Flags): CaseDefinition => ({
    name: name + suffix,
    description: `${about} ${history}`,
    cluster: {
      bootstrap: subject.backup ? undefined : bootstrap,
      tls: tlsOf(subject) === undefined ? profile.tls : undefined,
      flags: unlessEmpty({ ...flagsOf(subject, profile), ...flags }),
    },
    upgrade: {
      strategy,
      order: variesByHop ? undefined : choice(profile.order),
      leader: canTransfer.includes(true) ? choice(['last', 'first']) : undefined,
    },
    path: variesByHop ? pathInOrders(subject, profile.order) : pathAsGiven(subject),
  });
  const busy = {
    ...procedure('+snapshots', 'It takes raft snapshots all the time.', {
      'snapshot-count': BUSY_SNAPSHOT_COUNT,
    }),
    requires:
      strategy === 'replace' && !canTransfer.includes(false) ? ['joined-by-snapshot'] : undefined,
  };
  // A restored member begins with a snapshot.
  if (subject.backup) return [busy];
  return [procedure('', 'It is too young to have taken a raft snapshot.', {}), busy];
}

/** A client makes each stop last seconds, so it has one case for each strategy, and not all cases. */
function clientCases(subject: Subject): CaseDefinition[] {
  const { clients, profiles } = subject;
  const names = and(clients.map((it) => it.name));
  const strategies = clients.length > 0 ? groupBy(profiles, (it) => it.strategy) : [];
  return strategies.map(([profile]) => ({
    name: `${profile.name}+${clients.map((it) => it.name).join('+')}`,
    description: `${profile.about} A real ${names} runs throughout.`,
    cluster: {
      // A client that has no password gets in by its certificate.
      tls: subject.config?.read.hasAuth || (tlsOf(subject) ?? profile.tls),
      flags: unlessEmpty(flagsOf(subject, profile)),
    },
    upgrade: { strategy: profile.strategy },
    clients,
    path: pathAsGiven(subject),
  }));
}

function configCases(subject: Subject): CaseDefinition[] {
  if (!subject.config) return [];
  const cluster = { flags: unlessEmpty(allFlagsOf(subject)) };
  const asWritten = {
    name: CASES.asWritten,
    description: 'In place, with your tuning settings as they are today.',
    cluster,
    path: pathAsGiven(subject, 'unedited'),
  };
  const edited = {
    name: CASES.edited,
    description: 'In place, with your tuning settings and the edits that each hop needs.',
    cluster,
    path: pathAsGiven(subject),
  };
  return isDeepStrictEqual(asWritten.path, edited.path) ? [asWritten] : [asWritten, edited];
}

function rollbackCases(subject: Subject): CaseDefinition[] {
  const flags = unlessEmpty(flagsOf(subject));
  const rollBack = {
    name: CASES.rollBack,
    description:
      'Before each hop to a new minor version, one member takes the new binary and then the old one again.',
    cluster: flags && { flags },
    path: pathRollingBack(subject),
  };
  const downgrade = {
    name: CASES.downgrade,
    description: 'A finished hop is undone with the downgrade API, and then made again.',
    cluster: flags && { flags },
    path: pathDowngrading(subject),
  };
  const hops = hopsOf(subject.versions);
  // A lone member raises the cluster version as soon as it starts.
  const mixes = sizeOf(subject) > 1 && hops.some(({ from, to }) => minorsBetween(from, to) > 0);
  return [
    ...(hops.some(({ from, to }) => canDowngrade(to, from)) ? [downgrade] : []),
    ...(mixes ? [rollBack] : []),
  ];
}

function allFlagsOf({ config, backup, versions: [firstVersion = ''] }: Subject): Flags {
  const quota = 2 * (backup?.bytes ?? 0);
  return {
    ...(quota > DEFAULT_QUOTA_BYTES && { 'quota-backend-bytes': String(quota) }),
    // Only of a JSON log can the parts be told that may hold the backup's data.
    ...(backup && !has(firstVersion, 'jsonLogsByDefault') && { logger: 'zap' }),
    ...config?.split.flags,
  };
}

function flagsOf(subject: Subject, profile?: Profile): Flags {
  const flags = { ...(subject.config ? {} : profile?.flags), ...allFlagsOf(subject) };
  if (subject.timing === 'real') return flags;
  return Object.fromEntries(Object.entries(flags).filter(([name]) => !PACE.includes(name)));
}
