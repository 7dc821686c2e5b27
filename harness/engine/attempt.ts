import { writeCertificates } from '../etcd/certificates.ts';
import type { Plan, PlannedStep } from '../model/plan.ts';
import type { EventOf } from '../model/record.ts';
import type { Recorder } from '../model/recorder.ts';
import type { ClusterSettings } from '../model/settings.ts';
import { handle } from '../model/steps/kind.ts';
import { PortTaken, type Runtime } from '../runtime/runtime.ts';
import { unlessAborted } from '../util/async.ts';
import { codeOf, messageOf, ReproError } from '../util/errors.ts';
import { Cluster } from './cluster.ts';
import { RetryableError, StepFailure } from './errors.ts';
import { HANDLERS } from './handlers.ts';
import { observe } from './observe.ts';

export interface AttemptOptions {
  plan: Plan;
  settings: ClusterSettings;
  runtime: Runtime;
  recorder: Recorder;
  /** Leave the data directories. */
  keep: boolean;
  signal: AbortSignal;
  onStep: (number: number) => void;
}

export type AttemptEnd = Pick<EventOf<'try-ended'>, 'how' | 'reason'>;

/** Runs a plan once on real etcd. Whatever happens, it tears down and says how the attempt ended. */
export async function runAttempt(options: AttemptOptions): Promise<AttemptEnd> {
  const { plan, settings, runtime, recorder, keep, signal } = options;
  try {
    const site = await runtime.open();
    try {
      if (keep) recorder.event({ type: 'kept', step: 0, folder: site.folder });
      const certificates = settings.tls
        ? await writeCertificates(site.folder, plan.members)
        : undefined;
      return await drive(new Cluster(settings, site, recorder, certificates), options);
    } finally {
      await site.close({ keep });
    }
  } catch (error) {
    if (signal.aborted) return { how: 'interrupted' };
    if (error instanceof PortTaken)
      return { how: 'spoiled', reason: `a port was taken: ${error.message}` };
    if (error instanceof RetryableError) return { how: 'spoiled', reason: error.message };
    return {
      how: 'error',
      reason:
        codeOf(error) === 'ENOSPC' ? `the disk is full: ${messageOf(error)}` : messageOf(error),
    };
  }
}

async function drive(
  cluster: Cluster,
  { plan, signal, onStep }: AttemptOptions,
): Promise<AttemptEnd> {
  try {
    for (const step of plan.phases.flatMap((phase) => phase.steps)) {
      signal.throwIfAborted();
      onStep(step.number);
      const failure = await unlessAborted(attempt(cluster, step), signal);
      if (!failure) continue;
      await unlessAborted(recordFailure(cluster, step, failure), signal);
      return { how: 'failed' };
    }
    return { how: 'finished' };
  } finally {
    await cluster.close();
  }
}

async function attempt(
  cluster: Cluster,
  { number, action }: PlannedStep,
): Promise<StepFailure | undefined> {
  cluster.step = number;
  cluster.emit({ type: 'step-started' });
  try {
    await unlessAborted(handle(HANDLERS, cluster, action), cluster.signal);
    // `settle` has just observed, in depth.
    if (action.do !== 'settle') await observe(cluster);
    cluster.signal.throwIfAborted();
  } catch (error) {
    if (error instanceof StepFailure) return error;
    throw error;
  }
  cluster.emit({ type: 'step-finished' });
  return undefined;
}

async function recordFailure(
  cluster: Cluster,
  { action }: PlannedStep,
  first: StepFailure,
): Promise<void> {
  await observe(cluster, { checkpoint: 'failure' });
  // Other members may have gone down with the first, and the machine may be behind all of it.
  for (const error of new Set([first, ...cluster.unexpectedExits])) {
    if (!(error instanceof StepFailure)) throw error;
    const { kind, member, message: text } = error;
    const suspicion = cluster.everyone.find((it) => it.name === member)?.whySuspect();
    if (suspicion) throw new ReproError(`${suspicion} (${text})`);
    cluster.emit({ type: 'failure', kind, during: action.do, member, text });
  }
}
