// How much a rehearsal says about each known bug on its route.
import type { BundledSignature } from '../../checks/signature.ts';
import type { BugOnRoute, CaseRun } from '../../model/results.ts';
import { bugsAlong, canMeet, describeBug, knownBugOf } from '../../route/known-bugs.ts';
import { guardsOf } from '../../route/route.ts';
import type { Subject } from './subject.ts';

const ORDER: BugOnRoute['status'][] = ['found', 'not-tested', 'guarded', 'inspected', 'tested'];

const LABELS: Record<BugOnRoute['status'], string> = {
  found: 'Found',
  'not-tested': 'Not tested',
  guarded: 'Not tested, but guarded against',
  inspected: 'Not tested, but looked for',
  tested: 'Tested',
};

export function bugsOnRoute(subject: Subject, runs: CaseRun[]): BugOnRoute[] {
  return bugsAlong(subject.versions)
    .map(({ known, ...rest }): BugOnRoute => {
      const { id, title } = known.bug;
      return { id, title, ...rest, ...statusOfBug(known, subject, runs) };
    })
    .sort((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status) || +b.isNew - +a.isNew);
}

/** A bug is `tested` only if a run's record shows its damage, and a later checkpoint shows it gone. */
function statusOfBug(
  known: BundledSignature,
  subject: Subject,
  runs: CaseRun[],
): Pick<BugOnRoute, 'status' | 'reason'> {
  const { id } = known.bug;
  const { backup, live, damage, hasAuth } = subject;
  const guarded = guardsOf(subject).find((it) => it.known === known);
  if (runs.some(({ result }) => !result.asExpected && result.signatures.includes(id)))
    return { status: 'found', reason: 'A case ran into it.' };
  if (damage.includes(id) && !guarded)
    return { status: 'found', reason: 'Your cluster has its damage.' };
  if (runs.some(({ header, result }) => header.cluster.compare && result.signatures.includes(id)))
    return {
      status: 'found',
      reason: 'A generated request set it off. It harms only clients that send such requests.',
    };
  if (
    runs.some((it) => it.result.asExpected && it.verdict.timeline.some(({ bug }) => bug.id === id))
  )
    return {
      status: 'tested',
      reason: 'The rehearsal reproduced this bug, and the route repaired it.',
    };
  if (guarded) {
    const reason = `No case showed its damage. If your cluster has it, the route repairs it on ${guarded.on}.`;
    return { status: 'guarded', reason };
  }
  const areAllStoresClear = live?.doubts.length === 0 && live.unseen.length === 0;
  if (known.inStore && areAllStoresClear && known.needs !== 'v2')
    return { status: 'inspected', reason: "No member's store shows a sign of it." };
  // A copy of the leader's store settles nothing that all the stores together left open.
  const isSettled =
    !live?.isCopied && backup?.doubts.length === 0 && (backup.hasV2Checked || known.needs !== 'v2');
  if (known.inStore && isSettled) {
    const reason = "Your backup shows no sign of it, but a backup holds only one member's store.";
    return { status: 'inspected', reason };
  }
  const needsAuth = known.needs === 'auth' && !hasAuth;
  return {
    status: 'not-tested',
    reason: needsAuth ? 'It needs authentication, which --auth turns on.' : '',
  };
}

/** The bugs that no case tested, less those that this cluster cannot meet on its route. */
export function untestedBugsOf({ hasAuth, profiles }: Subject, bugs: BugOnRoute[]): BugOnRoute[] {
  const replacesMembers = profiles.some((it) => it.strategy === 'replace');
  return bugs.filter((bug) => {
    const known = knownBugOf(bug);
    return bug.status === 'not-tested' && known && canMeet(known, { hasAuth, replacesMembers });
  });
}

/** The bugs, under a line for each status. */
export function describeBugs(bugs: BugOnRoute[]): string[] {
  return ORDER.flatMap((status) => {
    const own = bugs.filter((it) => it.status === status);
    const lines = own.map((it) => `  ${describeBug(it)} ${it.reason}`.trimEnd());
    return own.length > 0 ? [`${LABELS[status]}:`, ...lines] : [];
  });
}
