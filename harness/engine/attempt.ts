import { writeCertificates } from '../etcd/certificates.ts';
import { urlOf } from '../etcd/client/endpoint.ts';
import type { LiveStep } from '../model/live-step.ts';
import { cutsLinks, disturbs, type Plan, type PlannedStep } from '../model/plan.ts';
import type { EventOf } from '../model/record.ts';
import type { Recorder } from '../model/recorder.ts';
import type { ClusterSettings } from '../model/settings.ts';
import { handle } from '../model/steps/kind.ts';
import { ClientHost } from '../runtime/client-host.ts';
import { PortTaken, type Runtime } from '../runtime/runtime.ts';
import { unlessAborted } from '../util/async.ts';
import { codeOf, messageOf, ReproError } from '../util/errors.ts';
import { Cluster } from './cluster.ts';
import { RetryableError, StepFailure } from './errors.ts';
import { HANDLERS } from './handlers.ts';
import { observe } from './observe.ts';
import { expectRefusal } from './refusal.ts';
import { rethrowWithOtherLogins } from './refused-login.ts';
import { withinLimit } from './step-limit.ts';

export interface AttemptOptions {
  plan: Plan;
  settings: ClusterSettings;
  runtime: Runtime;
  clientPrograms: ClientHost['programs'];
  recorder: Recorder;
  /** Leave the data directories. */
  keep: boolean;
  signal: AbortSignal;
  /** What signatures look for in logs, which redaction must leave. */
  phrases: string[];
  beforeStep: (number: number) => void;
  /** Is awaited. What it throws fails the step. */
  afterStep?: (step: LiveStep) => unknown;
  /** Is asked after each step, failed or not. The cluster is held while what it returns is run. */
  hold?: (step: LiveStep) => (() => Promise<void>) | undefined;
}

export type AttemptEnd = Pick<EventOf<'try-ended'>, 'how' | 'reason'>;

/** Runs a plan once on real etcd. Whatever happens, it tears down and says how the attempt ended. */
export async function runAttempt(options: AttemptOptions): Promise<AttemptEnd> {
  const { plan, settings, runtime, recorder, keep, signal } = options;
  try {
    const site = await runtime.open({ cutsLinks: cutsLinks(plan) });
    try {
      if (keep) recorder.event({ type: 'kept', step: 0, folder: site.folder });
      const certificates = settings.tls
        ? await writeCertificates(site.folder, plan.members)
        : undefined;
      return await drive(
        new Cluster(
          settings,
          site,
          new ClientHost(options.clientPrograms),
          recorder,
          certificates,
          options.phrases,
        ),
        options,
      );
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
  { plan, signal, beforeStep, afterStep, hold }: AttemptOptions,
): Promise<AttemptEnd> {
  try {
    for (const step of plan.phases.flatMap((phase) => phase.steps)) {
      signal.throwIfAborted();
      beforeStep(step.number);
      const failure = await unlessAborted(runStep(cluster, step, afterStep), signal);
      if (failure) await unlessAborted(recordFailure(cluster, step, failure), signal);
      const wait = hold?.(liveStepOf(cluster, step));
      if (wait) await unlessAborted(cluster.whileQuiet(wait), signal);
      if (failure) return { how: 'failed' };
    }
    return { how: 'finished' };
  } finally {
    await cluster.close();
  }
}

async function runStep(
  cluster: Cluster,
  step: PlannedStep,
  afterStep: AttemptOptions['afterStep'],
): Promise<StepFailure | undefined> {
  const { number, action, refused } = step;
  const act = (): Promise<void> =>
    handle(HANDLERS, cluster, action).catch((error: unknown) =>
      rethrowWithOtherLogins(cluster, action, error),
    );
  const carryOut = async (): Promise<void> => {
    const work = refused === undefined ? act() : expectRefusal(cluster, action, refused, act);
    await unlessAborted(work, cluster.signal);
    // `settle` has just observed, in depth.
    if (action.do !== 'settle') await observe(cluster);
  };
  cluster.step = number;
  cluster.isDisturbed ||= disturbs(action);
  cluster.emit({ type: 'step-started' });
  try {
    await withinLimit(cluster, step, carryOut());
    try {
      await afterStep?.(liveStepOf(cluster, step));
    } catch (error) {
      throw new StepFailure('unmet', messageOf(error), undefined, { code: 'on-step' });
    }
    cluster.signal.throwIfAborted();
  } catch (error) {
    if (error instanceof StepFailure) return error;
    throw error;
  } finally {
    cluster.flush();
  }
  cluster.emit({ type: 'step-finished' });
  return undefined;
}

async function recordFailure(
  cluster: Cluster,
  { action }: PlannedStep,
  first: StepFailure,
): Promise<void> {
  const suspects = cluster.everyone.filter(
    (it) => it.name === first.member || it.state === 'running',
  );
  const [harnessFaults] = await Promise.all([
    Promise.all(suspects.map((it) => it.harnessFault(first.kind === 'timeout'))),
    observe(cluster, { checkpoint: 'failure' }),
  ]);
  const harnessFault = harnessFaults.find(Boolean);
  if (harnessFault) throw new ReproError(`${harnessFault} (${first.message})`);
  // Other members may have gone down with the first, and the machine may be behind all of it.
  for (const error of new Set([first, ...cluster.unexpectedExits])) {
    if (!(error instanceof StepFailure)) throw error;
    const { kind, member, message: text, details } = error;
    cluster.emit({ type: 'failure', kind, during: action.do, member, text, ...details });
  }
}

function liveStepOf(cluster: Cluster, { number, title }: PlannedStep): LiveStep {
  const members = cluster.members.map(
    ({ rosterEntry: { member: name, ...entry }, addresses, dataDir }) => ({
      name,
      ...entry,
      endpoint: urlOf(addresses.client.dial, cluster.settings.tls),
      dataDir,
    }),
  );
  const endpoints = members
    .filter((it) => it.state === 'running' && !it.learner)
    .map((it) => it.endpoint);
  return {
    number,
    title,
    endpoints,
    certificates: cluster.certificates?.files,
    login: cluster.login,
    members,
  };
}
