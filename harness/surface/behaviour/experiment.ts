// An experiment shows what no single reply can, such as whether a lock makes its second caller wait.
// Each is written so that a slow machine hides a difference rather than makes one.
import { stop } from '../../engine/actions/lifecycle.ts';
import type { Cluster } from '../../engine/cluster.ts';
import { launchAndListen, waitForStable } from '../../engine/conditions.ts';
import type { Member } from '../../engine/member.ts';
import type { ApiStream } from '../../etcd/client/client.ts';
import { EtcdError, isByDesign } from '../../etcd/client/errors.ts';
import type { Body } from '../../model/api/body.ts';
import type { RpcName } from '../../model/api/rpcs.ts';
import type { Flags } from '../../model/settings.ts';
import type { Version } from '../../model/version.ts';
import { CALL, readUntil, type Wanted } from '../cluster.ts';

export interface Experiment {
  /** What a sentence calls its outcome. Known changes refer to the experiment by it. */
  title: string;
  /** What a reader would do to see it. */
  how: string;
  /** Gives the outcome in a few words, or nothing if the release lacks what is tried. */
  run(cluster: Cluster): Promise<string | undefined>;
}

/** Experiments that run in turn on one new cluster. By default it has one member, which cannot lose an election. */
export interface Series {
  cluster?: (version: Version) => Partial<Wanted>;
  experiments: Experiment[];
}

/** An experiment that first changes the cluster, for itself and for those that follow it. */
export function after(
  change: (cluster: Cluster) => Promise<unknown>,
  experiment: Experiment,
): Experiment {
  return { ...experiment, run: (cluster) => change(cluster).then(() => experiment.run(cluster)) };
}

export const first = (cluster: Cluster): Member => cluster.member('m1');

export function send(cluster: Cluster, rpc: RpcName, body: Body = {}): Promise<Body> {
  return first(cluster).client.send(rpc, body, CALL.timeoutMs);
}

/** `success`, or the words of etcd's refusal. A call that gets neither ends the series. */
export async function answerTo(call: Promise<unknown>): Promise<string> {
  try {
    await call;
    return 'success';
  } catch (error) {
    if (error instanceof EtcdError && (error.kind === 'refused' || isByDesign(error.message)))
      return error.message;
    throw error;
  }
}

/** Whether the condition comes to hold, given far more time than it needs. */
export function comesTrue(cluster: Cluster, condition: () => Promise<boolean>): Promise<boolean> {
  return readUntil(cluster, condition, Boolean);
}

/** The replies of a stream, up to and including the first that `isLast` picks. */
export async function repliesUntil(
  stream: ApiStream,
  isLast: (reply: Body) => unknown,
): Promise<Body[]> {
  const replies: Body[] = [];
  for (let reply; (reply = await stream.next());) {
    replies.push(reply);
    if (isLast(reply)) return replies;
  }
  throw new EtcdError('etcd ended the stream', 'refused');
}

export interface Restart {
  /** They are added to the cluster's own. */
  flags?: Flags;
  env?: Record<string, string>;
  whileStopped?: () => Promise<void>;
}

export async function restart(
  cluster: Cluster,
  { name: member, version = '' }: Member,
  { flags, env, whileStopped }: Restart = {},
): Promise<void> {
  await stop(cluster, { do: 'stop', member });
  await whileStopped?.();
  const launch = { member, version, flags: { ...cluster.settings.flags, ...flags } };
  await launchAndListen(cluster, launch, env);
  await waitForStable(cluster);
}
