// Measures what two binaries offer. The result is the same on every run, however busy the machine.
import type { Cluster } from '../engine/cluster.ts';
import type { Member } from '../engine/member.ts';
import { within } from '../etcd/client/client.ts';
import type { Flags } from '../model/settings.ts';
import { FLAG_RANGES, has } from '../model/version-table.ts';
import { allInOrder } from '../util/async.ts';
import { CALL, type Subject, withCluster, withSite } from './cluster.ts';
import { acceptedFlags, flagItems, type Help, readHelp } from './flags.ts';
import { httpItems } from './http.ts';
import type { Item } from './item.ts';
import { metricItems, type Metrics, readMetrics } from './metrics.ts';
import { forBoth, type Pair } from './pair.ts';
import { loggedSettings, measuredLimits } from './settings.ts';
import { toolItems } from './tools.ts';

interface Surface {
  items: Item[];
  metrics: Metrics;
}

/** Each binary is tried with the flags that the help of either lists, and with those of the version table. */
export async function survey(subjects: Pair<Subject>): Promise<Pair<Surface>> {
  const helped = await forBoth(subjects, async (subject) => ({
    subject,
    help: await withSite(subject, (site) => readHelp(site, subject.version)),
  }));
  const listed = [...FLAG_RANGES.keys()].filter((it) => !it.includes('='));
  const flags = new Map([
    ...listed.map((it) => [it, undefined] as const),
    ...helped.old.help.flags,
    ...helped.new.help.flags,
  ]);
  return forBoth(helped, async ({ subject, help }) => {
    const [running, commandLine] = [surveyMember(subject), surveyCommands(subject, help, flags)];
    await allInOrder<unknown>([running, commandLine]);
    const { items, metrics } = await running;
    return { items: [...items, ...(await commandLine)], metrics };
  });
}

function surveyCommands(subject: Subject, help: Help, flags: Help['flags']): Promise<Item[]> {
  const { version, tools } = subject;
  return withSite(subject, async (site) => {
    const items = flagItems(help, await acceptedFlags(site, version, flags));
    for (const it of tools) items.push(...(await toolItems(site, version, it)));
    return items;
  });
}

/** It runs two members at etcd's own timing, so that they have their defaults and a peer. */
function surveyMember(subject: Subject): Promise<Surface> {
  const flags: Flags = {
    metrics: 'extensive',
    ...(has(subject.version, 'jsonLogs') && { logger: 'zap' }),
  };
  return withCluster(subject, { size: 2, timing: 'real', flags }, async (cluster) => {
    const member = cluster.member('m1');
    await exercise(cluster, member);
    const items = [
      ...loggedSettings(member.log.lines),
      ...(await cluster.until('its limits', () => measuredLimits(member))),
      ...(await httpItems(cluster, member)),
    ];
    const metrics = await readMetrics(cluster);
    return { items: [...items, ...metricItems(metrics)], metrics };
  });
}

/** Makes each common kind of request, since some metrics exist only after their first event. */
async function exercise(cluster: Cluster, { client }: Member): Promise<void> {
  const key = Buffer.from('/survey');
  await cluster.until('the first requests', () =>
    client.call(async ({ kv, leaseClient, maintenance }) => {
      const options = within(CALL.timeoutMs);
      const { ID } = await leaseClient.leaseGrant({ TTL: 600 }, options);
      await kv.put({ key, lease: ID }, options);
      await kv.range({ key }, options);
      await kv.txn({ success: [{ request_delete_range: { key } }] }, options);
      await leaseClient.leaseRevoke({ ID }, options);
      const { header } = await kv.put({ key }, options);
      await kv.compact({ revision: header.revision, physical: true }, options);
      await maintenance.defragment(options);
    }),
  );
}
