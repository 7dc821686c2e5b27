// Will the members start on the next release with the flags that they have now?
import { latent } from '../../checks/signature.ts';
import { type Config, isOn, valueOf } from '../../config/config.ts';
import { describeEdits, editsAlong } from '../../config/edits.ts';
import { type ClusterFinding, findingOf } from '../../diagnose/diagnosis.ts';
import type { MemberDetails } from '../../live/details.ts';
import type { Version } from '../../model/version.ts';
import { FLAG_RANGES, takesFlag } from '../../model/version-table.ts';
import { groupBy } from '../../util/lists.ts';
import { combineRulings, type Ruling } from './ruling.ts';
import { namesOf } from './stage.ts';

const MAY_BE_FORCED =
  "Members' variables and config files cannot be seen from here, so make sure that none sets force-new-cluster.";

export function ruleOnFlags(details: MemberDetails[], to: Version): Ruling {
  const moving = details.filter((it) => it.version !== to);
  const changes = moving.map((member) => {
    const [change] = member.config ? editsAlong(member.config, [{ from: member.version, to }]) : [];
    return { ...member, edits: describeEdits(change?.edits ?? []), cautions: change?.cautions };
  });
  const alike = groupBy(
    changes.filter((it) => it.edits.length > 0),
    (it) => it.edits.join(),
  );
  return combineRulings(
    {
      findings: [...alike.map((it) => refusedFlags(it, it[0].edits, to)), ...forcedStarts(moving)],
    },
    ...changes.map((it) => ({ conditions: it.cautions })),
    { conditions: unseenSettings(moving, to), notes: moving.length > 0 ? [MAY_BE_FORCED] : [] },
  );
}

function namesIn(details: MemberDetails[]): string {
  return namesOf(details.map((it) => it.member));
}

function refusedFlags(details: MemberDetails[], edits: string[], to: Version): ClusterFinding {
  const bug = {
    id: 'flag-refused',
    title: 'A member runs with a flag that the next release refuses',
    workarounds: [
      `Make these edits when you start each member on ${to}, or earlier where its present release has the new flag too.`,
    ],
  };
  const summary = `${to} would not start with the command line of ${namesIn(details)}`;
  return findingOf(bug, namesIn(details), latent(summary, [], { facts: edits }));
}

function forcedStarts(details: MemberDetails[]): ClusterFinding[] {
  const forced = details.filter(
    ({ config }) => config && isOn(valueOf(config, 'force-new-cluster')),
  );
  if (forced.length === 0) return [];
  const bug = {
    id: 'force-new-cluster-left-on',
    title: 'A member runs with --force-new-cluster, so its next start drops every other member',
    workarounds: ["Take `--force-new-cluster` out of the member's config before you restart it."],
  };
  const summary = `The command line of ${namesIn(forced)} has --force-new-cluster`;
  return [findingOf(bug, namesIn(forced), latent(summary, []))];
}

function readsFile(config: Config | undefined): boolean {
  return config?.settings.some((it) => it.name === 'config-file') === true;
}

/** Only a hop that drops some setting can be refused for one that was not seen. */
function unseenSettings(details: MemberDetails[], to: Version): string[] {
  const affected = details.filter(({ version }) =>
    [...FLAG_RANGES.keys()].some((flag) => takesFlag(version, flag) && !takesFlag(to, flag)),
  );
  const placeOf = ({ config }: MemberDetails) => {
    if (!config) return 'nowhere';
    return readsFile(config) ? 'file' : 'variables';
  };
  return groupBy(affected, placeOf).map((alike) => {
    const rehearse = (file: string) =>
      `\`rehearse ${alike[0].version} ${to} --config ${file} --dry-run\``;
    return {
      nowhere: `The flags of ${namesIn(alike)} cannot be seen, as when etcd runs inside another program. To list the edits that ${to} needs, give its config to ${rehearse('FILE')}.`,
      file: `The settings of ${namesIn(alike)} are in a config file, which cannot be seen from here. To list the edits that ${to} needs, give it to ${rehearse('FILE')}.`,
      variables: `The ETCD_* variables of ${namesIn(alike)} cannot be seen from here. On each host, run \`tr '\\0' '\\n' </proc/$(pgrep -xo etcd)/environ | grep ^ETCD_ >etcd.env\`. If that finds any, ${rehearse('etcd.env')} lists the edits that ${to} needs.`,
    }[placeOf(alike[0])];
  });
}
