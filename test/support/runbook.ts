import { deploymentOf } from '../../harness/commands/rehearse/deployment.ts';
import { bugsOnRoute, untestedBugsOf } from '../../harness/commands/rehearse/known-bugs.ts';
import { renderRunbook } from '../../harness/report/runbook.ts';
import { conditionsOf } from '../../harness/route/conditions.ts';
import { runbookFor } from '../../harness/route/runbook/runbook.ts';

/** The Markdown of a subject's runbook, as it is after a rehearsal that passed. */
export function runbookOf(subject) {
  return renderRunbook(
    runbookFor(subject, deploymentOf(subject), {
      date: '2026-01-01',
      passedRuns: 9,
      size: subject.size,
      rollbacks: { 'old-binary': 'roll-back', downgrade: 'downgrade', restore: 'restore' },
      times: [],
      measuredWith: '',
      untestedBugs: untestedBugsOf(subject, bugsOnRoute(subject, [])),
      conditions: conditionsOf(subject.versions, deploymentOf(subject)),
      changes: [],
      warnings: [],
      notRehearsed: [],
    }),
  );
}
