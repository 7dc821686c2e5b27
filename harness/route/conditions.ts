// What must be true, or be done, for a go to hold. No rehearsal can settle any of it.
import { keysOnlyDropsLease } from '../checks/signatures/keys-only-drops-lease.ts';
import { stricterMemberSkipsTxn } from '../checks/signatures/stricter-member-skips-txn.ts';
import { ADDING_TOOLS, showsAddedFlags } from '../config/added-flags.ts';
import { valueOf } from '../config/config.ts';
import { atLeast, hopsOf, minorOf, type Version } from '../model/version.ts';
import { FLAG_RANGES, has, takesFlag } from '../model/version-table.ts';
import { unique } from '../util/lists.ts';
import { and } from '../util/wording.ts';
import type { Deployment } from './deployment.ts';
import { comesWith } from './known-bugs.ts';
import { platformOf } from './platforms/platforms.ts';
import { isDowngrade } from './rollback.ts';
import type { Hop } from './route.ts';

/** A sentence or two each. None has a name or a path of the user's. */
export function conditionsOf(versions: Version[], deployment: Deployment): string[] {
  const hops = hopsOf(versions);
  const conditions = [
    platformOf(deployment).condition?.(versions),
    ofToolVersion(versions, deployment),
    ofUnseenSettings(hops, deployment),
    ofScripts(hops, deployment),
    ...hops.flatMap((hop) => [ofV2(hop, deployment), ofDowngrade(hop), ofAuth(hop, deployment)]),
    ...ofRequests(hops, deployment),
  ];
  return unique(conditions.filter((it) => it !== undefined));
}

export function leavesV2({ from, to }: Hop): boolean {
  return has(from, 'v2Api') && !has(to, 'v2Api');
}

/** With a known version of the tool, the rehearsal has the answer itself. */
function ofToolVersion(versions: Version[], { platform, config }: Deployment): string | undefined {
  const tool = ADDING_TOOLS[platform];
  const [first = '', goal = first] = [versions[0], versions.at(-1)];
  if (!tool || showsAddedFlags(config, platform, first)) return undefined;
  const { title, firstFor37, firstPast35 } = tool;
  const shows = `\`${platform === 'talos' ? 'talosctl' : 'kubeadm'} version\` shows`;
  if (!atLeast(goal, '3.6.0') && atLeast(first, '3.6.0'))
    return `${shows} a version below ${firstPast35}. From that one on, ${title} adds flags that 3.5 refuses.`;
  if (atLeast(first, '3.7.0') || !atLeast(goal, '3.7.0')) return undefined;
  const wait = atLeast(first, '3.6.0')
    ? ''
    : ` From ${firstPast35} on it cannot run 3.5, so upgrade it on 3.6.`;
  return `Before the hop to 3.7, ${shows} ${firstFor37} or later, since an older ${title} adds flags that 3.7 refuses.${wait}`;
}

/** Settings that were not seen matter only in a hop to a release that has dropped some. */
function ofUnseenSettings(hops: Hop[], deployment: Deployment): string | undefined {
  const { config } = deployment;
  const flags = [...FLAG_RANGES.keys()];
  const dropping = hops
    .filter(({ from, to }) => flags.some((it) => takesFlag(from, it) && !takesFlag(to, it)))
    .map((it) => minorOf(it.to));
  if (dropping.length === 0) return undefined;
  const dropped = `that ${and(unique(dropping))} ${unique(dropping).length > 1 ? 'drop' : 'drops'}`;
  if (config && valueOf(config, 'config-file') !== undefined)
    return `The members' config file has no setting ${dropped}. It was not seen: to have it checked, give it with --config.`;
  if (!config?.hasCommandLine)
    return `The members' real command line, which was not seen, has no further flag ${dropped}. \`${platformOf(deployment).showsFlags}\` shows it, and \`--endpoints\` lets the tool check it.`;
  if (!config.hasVariables)
    return `No member has an ETCD_* variable ${dropped}. Only a member's start-up log shows those: to have them checked, give one with --config.`;
  return undefined;
}

function ofScripts(hops: Hop[], { config }: Deployment): string | undefined {
  const losesRestore = config?.restoresWithEtcdctl && hops.some(leavesV2);
  const goal = minorOf(hops.at(-1)?.to ?? '');
  if (config?.tool?.name === 'helm')
    return `Your version of the chart supports etcd ${goal}. Its scripts add, remove and restore members, and were not rehearsed.${losesRestore ? ' They must restore with `etcdutl`, since 3.6 has no `etcdctl snapshot restore`.' : ''}`;
  return losesRestore
    ? 'Before the hop to 3.6, your script calls `etcdutl snapshot restore`, since 3.6 has no `etcdctl snapshot restore`.'
    : undefined;
}

function ofV2(hop: Hop, { hasV2Keys }: Deployment): string | undefined {
  if (!leavesV2(hop)) return undefined;
  return hasV2Keys
    ? 'You first move or delete the v2 keys that your cluster holds, since 3.6 does not start with any.'
    : "No member holds v2 keys, since 3.6 does not start with any. Check that first, with `etcdutl check v2store` on a copy of each member's data.";
}

function ofDowngrade(hop: Hop): string | undefined {
  if (!isDowngrade(hop)) return undefined;
  return `You run \`etcdctl downgrade enable ${minorOf(hop.to)}\` before any member starts on ${hop.to}.`;
}

function ofAuth({ from, to }: Hop, { hasAuth }: Deployment): string | undefined {
  if (!hasAuth || minorOf(from) !== '3.4' || minorOf(to) !== '3.5') return undefined;
  return 'Nobody adds a user or changes a password during the hop to 3.5. Upstream does not support that hop with authentication on, so run `etcdctl auth disable` for it if you can.';
}

/** The known bugs that a route brings only to clients which send certain requests. */
function ofRequests(hops: Hop[], { hasAuth }: Deployment): string[] {
  const mixed = hops.filter((it) => hasAuth && comesWith(stricterMemberSkipsTxn, it));
  const keysOnly = hops.find((it) => comesWith(keysOnlyDropsLease, it));
  return [
    mixed.length > 0 &&
      `During the hop to ${and(mixed.map((it) => it.to))}, no user but root sends a nested txn, or a txn with \`prev_kv\` or a lease, that oversteps its permissions. Mixed members diverge on those.`,
    keysOnly &&
      `No client reads a key's lease from a range with \`keys_only\`, since ${keysOnly.to} leaves it out.`,
  ].filter((it) => typeof it === 'string');
}

/** The bugs that those conditions stand for. */
export const BUGS_OF_CONDITIONS = [stricterMemberSkipsTxn, keysOnlyDropsLease].map(
  (it) => it.bug.id,
);
