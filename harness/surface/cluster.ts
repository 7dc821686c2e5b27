// Short-lived clusters that are measured, and not judged. They leave no record.
import pRetry from 'p-retry';
import { bootstrap } from '../engine/actions/lifecycle.ts';
import { Cluster } from '../engine/cluster.ts';
import { RetryableError, StepFailure } from '../engine/errors.ts';
import { until } from '../engine/wait.ts';
import { writeCertificates } from '../etcd/certificates.ts';
import { EtcdError, NotYet } from '../etcd/client/errors.ts';
import { crashIn, fatalLine } from '../etcd/log-lines.ts';
import { DEFAULT_CLUSTER } from '../matrix/settings.ts';
import type { ClusterSettings } from '../model/settings.ts';
import type { Version } from '../model/version.ts';
import { ClientHost } from '../runtime/client-host.ts';
import { PortTaken, type Runtime, type Site } from '../runtime/runtime.ts';
import { unlessAborted } from '../util/async.ts';

/** A release or a build, with a runtime that can start it. */
export interface Subject {
  version: Version;
  runtime: Runtime;
  /** The tools that it comes with. */
  tools: ('etcdctl' | 'etcdutl')[];
  signal: AbortSignal;
}

/** A binary failed at something that every etcd does, so it could not be measured. */
export class Unmeasurable extends Error {
  constructor(
    readonly version: Version,
    message: string,
  ) {
    super(message);
  }
}

function blame(version: Version, error: unknown): unknown {
  // What was put down to chance, and then happened in every attempt, is the binary's doing too.
  const isEtcds =
    error instanceof StepFailure || error instanceof EtcdError || error instanceof RetryableError;
  return isEtcds ? new Unmeasurable(version, error.message) : error;
}

/** Work that has two clusters must say on which of them a call failed. */
export function blamed<T>({ members }: Cluster, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    throw blame(members[0]?.version ?? '', error);
  });
}

const NO_RECORD = { event: () => undefined, log: () => undefined };

export type Wanted = Pick<ClusterSettings, 'size' | 'timing' | 'flags'> & { tls?: boolean };

/** Starts a cluster, does the work, and ends the cluster. A start that loses a race is made again. */
export function withCluster<T>(
  subject: Subject,
  wanted: Wanted,
  work: (cluster: Cluster) => Promise<T>,
): Promise<T> {
  const { version, signal } = subject;
  const settings = { ...DEFAULT_CLUSTER, ...wanted };
  const initialMembers = Array.from({ length: settings.size }, (_, index) => `m${index + 1}`);
  const launches = initialMembers.map((member) => ({ member, version, flags: settings.flags }));
  const attempt = async (site: Site): Promise<T> => {
    const certificates = settings.tls ? await writeCertificates(site.folder, []) : undefined;
    const cluster = new Cluster(settings, site, new ClientHost({}), NO_RECORD, certificates);
    const started = bootstrap(cluster, { do: 'found', initialMembers, launches });
    const done = started.then(() => work(cluster));
    return unlessAborted(done, AbortSignal.any([signal, cluster.signal]))
      .finally(() => cluster.close())
      .catch((error: unknown) => {
        throw error instanceof RetryableError ? (crashOf(cluster) ?? error) : error;
      });
  };
  return pRetry(() => withSite(subject, attempt), {
    retries: 4,
    minTimeout: 0,
    shouldRetry: ({ error }) => error instanceof PortTaken || error instanceof RetryableError,
  }).catch((error: unknown) => {
    throw blame(version, error);
  });
}

/** A call that crashes a member loses its connection before the exit is seen, and that is no chance. */
function crashOf({ members }: Cluster): StepFailure | undefined {
  const member = members.find((it) => !it.mustFail && crashIn(it.log.lines));
  return (
    member && new StepFailure('exit', `${member.name} crashed: ${fatalLine(member.log.lines)}`)
  );
}

export async function withSite<T>(
  { runtime, signal }: Subject,
  work: (site: Site) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const site = await runtime.open();
  return unlessAborted(work(site), signal).finally(() => site.close({ keep: false }));
}

/** Twice the time after which a member first measures the round trip to its peers. */
const PATIENCE_MS = 12_000;

/** Reads until the result is complete. If it never is, that is the binary's answer, and is returned. */
export async function readUntil<T>(
  cluster: Cluster,
  read: () => Promise<T>,
  isComplete: (result: T) => boolean,
): Promise<T> {
  let last: T | undefined;
  const probe = async (): Promise<T> => {
    const result = await read();
    last = result;
    if (!isComplete(result)) throw new NotYet('it was incomplete');
    return result;
  };
  const timeout = { signal: cluster.signal, limitMs: PATIENCE_MS, pauseMs: 1000 };
  return until('a whole reply', probe, timeout).catch((error: unknown) => {
    if (error instanceof StepFailure && last !== undefined) return last;
    throw error;
  });
}

/** No call of a measurement takes this long, even on a busy machine. */
export const CALL = { timeoutMs: 20_000 };
