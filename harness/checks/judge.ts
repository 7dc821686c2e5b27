import { describeFailure, type Failure } from '../model/failure.ts';
import { type Attempt, type CaseRecord, eventsOf, lastAttempt } from '../model/record.ts';
import type { Expectation } from '../model/settings.ts';
import { hasQuorum } from '../model/topology.ts';
import type { Finding, Outcome, Verdict } from '../model/verdict.ts';
import { unique } from '../util/lists.ts';
import { declare } from './declared.ts';
import { momentsOf } from './moments.ts';
import type { Signature } from './signature.ts';
import { SIGNATURES } from './signatures/index.ts';
import { TRIGGERS } from './triggers.ts';

type Reasons = Pick<Verdict, 'findings' | 'unexplained' | 'missedTriggers'>;

/** The verdict on a record, or on any beginning of one. */
export function judge(record: CaseRecord): Verdict {
  const { header } = record;
  const attempt = lastAttempt(record);
  // A matrix's own signature wins, so that one added in a later release cannot change its meaning.
  const all = [...SIGNATURES, ...header.signatures.map((it) => declare(it))];
  const signatures = [...new Map(all.map((it) => [it.bug.id, it])).values()];

  const { timeline, findings, unexplained } = examine(attempt, signatures);
  const finished = eventsOf(attempt, 'try-ended').at(-1)?.how === 'finished';
  const missedTriggers = (finished ? header.requires : []).flatMap((id) => {
    const trigger = TRIGGERS.get(id);
    const reason = trigger ? trigger.whyMissed(header, attempt) : 'this release does not know it';
    return reason === undefined ? [] : { id, reason };
  });

  const reasons = { findings, unexplained, missedTriggers };
  const [outcome, summary] = decide(attempt, reasons);
  const asExpected = meets(header.expect, outcome, reasons);
  const ids = findings.map((it) => it.bug.id);
  return { outcome, asExpected, summary, signatures: ids, ...reasons, timeline };
}

function examine(
  attempt: Attempt,
  signatures: Signature[],
): Pick<Verdict, 'timeline' | 'findings' | 'unexplained'> {
  const timeline: Finding[] = [];
  const counted: Finding[] = [];
  const unexplained: Failure[] = [];
  for (const { step, checkpoint, evidence } of momentsOf(attempt)) {
    const seen = signatures.flatMap((signature) => {
      const match = signature.inRun(evidence);
      return match ? { ...match, bug: signature.bug, step } : [];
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

  const fullness = (it: Finding): number => it.facts.length + it.logs.length + it.explains.length;
  const ranked = counted.toSorted(
    (a, b) =>
      Number(a.kind === 'latent') - Number(b.kind === 'latent') || fullness(b) - fullness(a),
  );
  const findings = unique(ranked.map((it) => it.bug)).flatMap(
    (bug) => ranked.find((it) => it.bug === bug) ?? [],
  );
  return { timeline, findings, unexplained };
}

function decide(
  attempt: Attempt,
  { findings, unexplained, missedTriggers }: Reasons,
): [Outcome, string] {
  const { how, reason = 'The harness failed.' } = eventsOf(attempt, 'try-ended').at(-1) ?? {};
  if (how === undefined || how === 'interrupted') return ['error', 'The run was interrupted.'];
  if (how === 'error') return ['error', reason];
  if (how === 'spoiled')
    return ['error', `Every attempt had to be redone. In the last, ${reason}.`];

  const [[failure], [finding], [missed]] = [unexplained, findings, missedTriggers];
  if (failure) return ['broken', describeFailure(failure)];
  if (finding?.kind === 'symptom') return ['reproduced', finding.summary];
  if (how === 'failed') return ['error', 'The record says that a step failed, but not how.'];
  if (missed) return ['inconclusive', `${missed.id} did not happen: ${missed.reason}.`];
  if (finding) return ['latent', finding.summary];
  const { roster = [] } = eventsOf(attempt, 'observation').at(-1) ?? {};
  if (hasQuorum(roster)) return ['healthy', 'Every step finished, and every invariant held.'];
  return ['inconclusive', 'The path ends with no quorum, so the cluster could not be checked.'];
}

function meets(
  expected: Expectation,
  outcome: Outcome,
  { findings, unexplained }: Reasons,
): boolean {
  const areExactly = (kind: Finding['kind'], ids: string[]): boolean => {
    const seen = findings.filter((it) => it.kind === kind).map((it) => it.bug.id);
    return seen.toSorted().join() === unique(ids).toSorted().join();
  };
  if (expected === 'healthy') return outcome === 'healthy';
  if ('reproduces' in expected)
    return outcome === 'reproduced' && areExactly('symptom', expected.reproduces);
  if ('latent' in expected) return outcome === 'latent' && areExactly('latent', expected.latent);
  return (
    outcome === 'broken' && unexplained.some((it) => describeFailure(it).includes(expected.broken))
  );
}
