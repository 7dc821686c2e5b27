// Record format 1 has only sentences where later ones have fields. This reads those back, so that
// nothing else needs to. The sentences are frozen with the format.
import type { Failure, FailureDetails } from '../model/failure.ts';
import type { CaseRecord, RecordedStep } from '../model/record.ts';

export const PREDATED =
  "This record predates the checks of alarms, revisions, leases, users and permissions, of learners' hashes, of a write and a read at the end, of the traffic's history and of crashes at shutdown.";

/** A copy with the fields of today's format, where the record has them in words. */
export function withFields(record: CaseRecord): CaseRecord {
  const { header, tries } = record;
  if (header.format > 1) return record;
  const plan = header.plan.map((phase) => ({ ...phase, steps: phase.steps.map(stepOf) }));
  const login = (step: number) => plan.flatMap((it) => it.steps)[step - 1]?.action.user;
  return {
    header: { ...header, plan },
    tries: tries.map(({ events, logs }) => ({
      logs,
      events: events.map((it) =>
        it.type === 'failure' ? { ...detailsOf(it, login(it.step)), ...it } : it,
      ),
    })),
  };
}

function stepOf(step: RecordedStep): RecordedStep {
  const inTitle = (pattern: RegExp) => pattern.exec(step.title)?.[1];
  const fields = {
    via: inTitle(/ via (m\d+)$/),
    user: inTitle(/^login ([\w-]+)/),
    as: inTitle(/^(?!add ).*\bas ([\w-]+)/),
    name: inTitle(/^add-user ([\w-]+)/),
    forceNewCluster: step.title.endsWith('--force-new-cluster'),
  };
  return { ...step, action: { ...fields, ...step.action } };
}

function detailsOf({ kind, text }: Failure, user: string | undefined): FailureDetails {
  const [message = text, elsewhere] = text.split('; the same login works');
  if (kind === 'refused')
    return elsewhere ? { message, code: 'login-differs', about: user } : { message };
  const codes = {
    'storage-unknown': /(m\d+) at storage version unknown$/,
    'lease-lost': /has lost lease (-?\d+), and still holds its key$/,
    'key-outlived-lease': /^lease (-?\d+) expired, and its key stays/,
  };
  const [code, pattern] = Object.entries(codes).find(([, it]) => it.test(text)) ?? [];
  return {
    code,
    about: pattern?.exec(text)?.[1],
    message: /(?:last saw|exited with [^:]+): (.*)/s.exec(text)?.[1],
  };
}
