import { setTimeout as delay } from 'node:timers/promises';
import { loadEtcd3 } from '../../etcd/client/etcd3.ts';
import { lowest, minorOf } from '../../model/version.ts';
import type { Cluster, Handler } from '../cluster.ts';
import { launchAndListen, reportedVersions, waitForStable } from '../conditions.ts';
import { RetryableError } from '../errors.ts';
import { NotYet } from '../wait.ts';
import { writeOffLosses } from './data.ts';
import { join } from './join.ts';

/** Makes these the cluster's only members, each knowing of all. */
export async function setInitialMembers(cluster: Cluster, names: string[]): Promise<void> {
  cluster.members = [];
  for (const name of names) cluster.members.push(await cluster.prepare(name));
  const initialCluster = Object.fromEntries(cluster.members.map((it) => [it.name, it.peerUrls]));
  for (const member of cluster.members) member.origin = { initialCluster, state: 'new' };
}

export const bootstrap: Handler<'found'> = async (cluster, { initialMembers, launches }) => {
  await setInitialMembers(cluster, initialMembers);
  // An initial member first asks its peers whether the cluster exists, and waits a second for each that is
  // doing the same. With the first one up, it has its answer at once.
  for (const wave of [launches.slice(0, 1), launches.slice(1)]) {
    await Promise.all(wave.map((launch) => launchAndListen(cluster, launch)));
  }
  loadEtcd3();
  const agreement = await waitForStable(cluster);
  if (!agreement) return;

  const decided = await cluster.until('a first cluster version', async () => {
    const { cluster: version = 'not_decided' } = await reportedVersions(agreement.leader);
    if (version === 'not_decided') throw new NotYet(version);
    return minorOf(version);
  });
  const expected = minorOf(lowest(launches.map((it) => it.version)) ?? decided);
  if (launches.length === initialMembers.length && decided !== expected) {
    throw new RetryableError('a leader was elected before every initial member had started');
  }
};

export const start: Handler<'start'> = async (cluster, launch) => {
  const member = cluster.member(launch.member);
  if (launch.forceNewCluster) cluster.members = [member];
  if (member.origin) await launchAndListen(cluster, launch);
  else await join(cluster, member, launch);
  await waitForStable(cluster);
  if (launch.forceNewCluster?.mayLoseWrites) await writeOffLosses(cluster, member);
};

/** Old releases can sit out a request timeout in handing over, and a stuck one never stops. */
const GRACE_MS = { fast: 2000, real: 30_000 };
const LINGER_MS = 30;

export const stop: Handler<'stop'> = async (cluster, action) => {
  const member = cluster.member(action.member);
  const graceMs = GRACE_MS[cluster.settings.timing];
  const timers = new AbortController();
  const after = (ms: number): Promise<void> => delay(ms, undefined, { signal: timers.signal });
  const reasonsToKill = [
    after(graceMs).then(() => `had not stopped ${graceMs / 1000} s after SIGTERM`),
    ...(cluster.isFast
      ? [
          member.log
            .next('closedData')
            .then(() => after(LINGER_MS))
            .then(() => 'had closed its data and was only waiting for idle peers'),
        ]
      : []),
  ];
  const why = await Promise.race([member.end('stopped', 'SIGTERM'), ...reasonsToKill]);
  timers.abort();
  if (why) {
    cluster.emit({
      type: cluster.isFast ? 'shortcut' : 'note',
      text: `${member.name} ${why}, so it was killed.`,
    });
    await member.end('stopped');
  }
  await waitForStable(cluster);
};

export const kill: Handler<'kill'> = async (cluster, { member }) => {
  await cluster.member(member).end('killed');
  await waitForStable(cluster);
};

export const pauseOrResume: Handler<'pause' | 'resume'> = async (cluster, action) => {
  await cluster.member(action.member).setPaused(action.do === 'pause');
  await waitForStable(cluster);
};
