import { describeFailure, type Failure } from '../model/failure.ts';
import { harmOf } from '../model/fault.ts';
import {
  type Attempt,
  type CaseRecord,
  type EventOf,
  eventsOf,
  lastAttempt,
  type RecordHeader,
  stepsOf,
} from '../model/record.ts';
import type { Finding, Outcome, Verdict } from '../model/verdict.ts';
import { groupBy, unique } from '../util/lists.ts';
import { and } from '../util/wording.ts';
import { checkedIn } from './checked.ts';
import { declare } from './declared.ts';
import { differencesIn } from './differences.ts';
import { meets } from './expectation.ts';
import { withFields } from './format-1.ts';
import { historiesOf } from './histories.ts';
import { violates } from './invariants/index.ts';
import { asMetBy } from './known-bug.ts';
import { machineFault } from './machine.ts';
import { type Moment, momentsOf } from './moments.ts';
import { matchInRun, type Signature } from './signature.ts';
import { SIGNATURES } from './signatures/index.ts';
import { triggersMissed } from './triggers.ts';
import { uncheckedIn } from './unchecked.ts';
import { whyUnread } from './unread.ts';
import { countWorkarounds, hiddenByWorkarounds } from './workarounds.ts';

type Reasons = Pick<
  Verdict,
  'findings' | 'unexplained' | 'missedTriggers' | 'unchecked' | 'timeline'
>;

/** The verdict on a record, or on any beginning of one. */
export function judge(stored: CaseRecord): Verdict {
  const record = withFields(stored);
  const verdictOn = (attempt: Attempt, index: number): Verdict =>
    judgeAttempt(record, attempt, index + 1);
  const last = verdictOn(lastAttempt(record), Math.max(0, record.tries.length - 1));
  if (whyNoVerdict(record.header, lastAttempt(record))) return last;
  // What etcd did wrong in an earlier attempt is never retried away.
  const earlier = record.tries.slice(0, -1).map(verdictOn);
  const worst = (['broken', 'reproduced'] as const)
    .map((outcome) => [last, ...earlier].find((it) => it.outcome === outcome))
    .find(Boolean);
  return worst ?? last;
}

/** For a verdict that outlives its record: a slice of a log line would keep the whole log in memory. */
export function judgeToKeep(record: CaseRecord): Verdict {
  return structuredClone(judge(record));
}

/** A matrix's own signature wins, so that one added in a later release cannot change its meaning. */
export function signaturesFor({ signatures }: Pick<RecordHeader, 'signatures'>): Signature[] {
  return [
    ...new Map([...SIGNATURES, ...signatures.map(declare)].map((it) => [it.bug.id, it])).values(),
  ];
}

function judgeAttempt({ header, tries }: CaseRecord, attempt: Attempt, number: number): Verdict {
  const histories = historiesOf(header, attempt);
  const compared = differencesIn(attempt, stepsOf(header));
  const mismatches = compared.flatMap((it) => it.failure ?? []);
  const moments = momentsOf(header, attempt, histories, mismatches);
  const { timeline, findings, unexplained } = examine(moments, signaturesFor(header));
  const missedTriggers = endOf(attempt).how === 'finished' ? triggersMissed(header, attempt) : [];

  const reasons = {
    findings,
    unexplained,
    missedTriggers,
    timeline,
    unchecked: [...uncheckedIn(header, attempt, histories), ...hiddenByWorkarounds(tries)],
  };
  const error = whyNoVerdict(header, attempt) ?? whyNotEtcdsFault(attempt, reasons);
  const [outcome, summary] = error ? (['error', error] as const) : decide(header, attempt, reasons);
  const verdict = {
    outcome,
    summary,
    signatures: findings.map((it) => it.bug.id),
    ...reasons,
    checked: checkedIn(attempt, histories),
    differences: compared.map((it) => it.difference),
    workarounds: countWorkarounds(tries),
    attempt: number,
  };
  return { ...verdict, asExpected: meets(header, verdict, attempt) };
}

function endOf(attempt: Attempt): Partial<EventOf<'try-ended'>> {
  return eventsOf(attempt, 'try-ended').at(-1) ?? {};
}

function whyNoVerdict(header: RecordHeader, attempt: Attempt): string | undefined {
  const { how } = endOf(attempt);
  if (how === undefined || how === 'interrupted') return 'The run was interrupted.';
  const observed = new Set(eventsOf(attempt, 'observation').map((it) => it.checkpoint && it.step));
  const done = new Set(eventsOf(attempt, 'step-finished').map((it) => it.step));
  const missing = stepsOf(header).find(
    ({ number, action }) =>
      action.do === 'settle' && (how === 'finished' || done.has(number)) && !observed.has(number),
  );
  return missing && `The record is not whole: it lacks the checkpoint of step ${missing.number}.`;
}

/** A busy or broken machine can stop etcd from serving, but it is no excuse for losing data. */
function whyNotEtcdsFault(attempt: Attempt, reasons: Reasons): string | undefined {
  const { how, reason = 'The harness failed.' } = endOf(attempt);
  const failures = [
    ...reasons.findings.flatMap((it) => (it.kind === 'symptom' ? it.explains : [])),
    ...reasons.unexplained,
  ];
  const fault = how === 'error' ? reason : machineFault(attempt, failures);
  return failures.some((it) => harmOf(it) === 'data') ? undefined : fault;
}

function examine(
  moments: Moment[],
  signatures: Signature[],
): Pick<Verdict, 'timeline' | 'findings' | 'unexplained'> {
  const timeline: Finding[] = [];
  const counted: Finding[] = [];
  const unexplained: Failure[] = [];
  for (const { step, evidence } of moments) {
    const { checkpoint, roster } = evidence;
    const versions = roster.flatMap((it) => it.version ?? []);
    const seen = signatures.flatMap((signature) => {
      const match = matchInRun(signature, evidence);
      return match ? { ...match, bug: asMetBy(signature, versions), step } : [];
    });
    const counts = ({ kind, explains }: Finding): boolean =>
      kind === 'latent'
        ? checkpoint === 'end' || checkpoint === 'failure'
        : checkpoint !== 'birth' || explains.length > 0;
    timeline.push(...seen);
    counted.push(...seen.filter(counts));
    unexplained.push(
      ...evidence.failures.filter((failure) => !seen.some((it) => it.explains.includes(failure))),
    );
  }

  // A bug may show at several checkpoints. A symptom wins over latent damage, and then the sighting
  // with the most to show. A wrong record in a store does not count, since latent damage has it too.
  const fullness = ({ facts, logs, explains }: Finding): number =>
    facts.length + logs.length + explains.filter((it) => !violates(it, 'store-matches')).length;
  const ranked = counted.toSorted(
    (a, b) =>
      Number(a.kind === 'latent') - Number(b.kind === 'latent') || fullness(b) - fullness(a),
  );
  const findings = groupBy(ranked, (it) => it.bug.id).map(([fullest]) => fullest);
  return { timeline, findings, unexplained };
}

function decide(
  header: RecordHeader,
  attempt: Attempt,
  { findings, unexplained, missedTriggers, unchecked, timeline }: Reasons,
): [Outcome, string] {
  const { how, reason = '' } = endOf(attempt);
  const [[failure], [finding], [missed]] = [unexplained, findings, missedTriggers];
  if (failure) return ['broken', describeFailure(failure)];
  if (finding?.kind === 'symptom') return ['reproduced', finding.summary];
  if (how === 'spoiled')
    return ['error', `Every attempt had to be redone. In the last, ${reason}.`];
  if (how === 'failed') return ['error', 'The record says that a step failed, but not how.'];
  if (missed) return ['inconclusive', `${missed.id} did not happen: ${missed.reason}.`];
  const unread = whyUnread(header, attempt);
  if (unread) return ['inconclusive', unread];
  if (finding) return ['latent', finding.summary];
  const gone = unique(timeline.map((it) => it.bug.id));
  const held =
    gone.length > 0
      ? `Every step finished, and every invariant held at the end. On the way the cluster had ${and(gone)}, which was gone by then.`
      : 'Every step finished, and every invariant held.';
  return ['healthy', unchecked.length > 0 ? `${held} Not checked: ${unchecked.join(' ')}` : held];
}
