import { compareFaults, describeFault, faultsOf, keyOfFaults } from '../../model/fault.ts';
import type { CandidateBug, CaseRun, Conclusion, Status } from '../../model/results.ts';
import { type Line, linkToCase, type SectionDraft } from '../../model/section.ts';
import { faultsAllowedBy } from '../../model/settings.ts';
import { createConclusion } from '../../model/status.ts';
import { isFailure } from '../../model/verdict.ts';
import { caseTitle } from '../../report/account.ts';
import { groupBy } from '../../util/lists.ts';
import { and, capitalised, count } from '../../util/wording.ts';
import { distinct, isComparison, sizeOfExample } from '../compare/case-differences.ts';
import {
  casesOfRuns,
  describeDifference,
  describeKnown,
  detailsOf,
  isAdded,
  MOST_REASONS,
} from '../compare/lines.ts';
import type { Measured } from '../compare/measure.ts';
import { isOfPastBug } from './bug-cases.ts';
import { absentBugs, bugsIn, type GatedCase, isHealthy, isWrittenToHave } from './bugs.ts';
import type { Candidate } from './candidate.ts';
import type { GatePlan } from './plan.ts';
import { exercised, notExercised } from './scope.ts';

/** The statuses that are the candidate's own doing, and so belong in the headline. */
const TITLES = { back: 'Back', new: 'New', 'still-there': 'Still there', fixed: 'Fixed' };

const MOST_BUGS_NAMED = 3;

export function conclude(
  plan: GatePlan,
  gated: GatedCase[],
  measured: Measured,
  unchecked: string[],
): Conclusion {
  const { candidate, withoutPlace } = plan;
  const { version, latest } = candidate;
  const runs = gated.flatMap((it) => it.runs);
  const bugs = bugsIn(gated, latest);
  const unexpected = runs.filter((it) => !it.result.asExpected);
  // Without a control, only a case that is written to be healthy says whose fault its failure is.
  const unexplained = gated
    .filter((it) => it.lacksControl && it.job.placement.written.expect !== 'healthy')
    .flatMap((it) => it.runs);
  const worse = unexpected.filter(
    (it) => isFailure(it.result.outcome) && !unexplained.includes(it),
  );
  const unjudged = unexpected.filter((it) => !worse.includes(it));
  const { differences } = measured;
  const regressions = differences.filter((it) => !it.known?.isIntended);
  // That a measurement broke off says less of the cause than any finding does.
  const findings = regressions.filter((it) => it.request !== null || it.old !== null);
  const reasons = [
    ...findings.map(describeDifference),
    ...describeWorse(worse).map((it) => [it]),
    ...regressions.filter((it) => !findings.includes(it)).map(describeDifference),
  ];
  const silent = runs.filter(
    ({ result, verdict }) =>
      result.asExpected && verdict.unexplained.some((it) => !isComparison(it.during)),
  );
  const telling = gated.filter((it) =>
    it.runs.some((run) => !silent.includes(run) && !unjudged.includes(run)),
  );
  // The gate cannot do without its own cases, as it can without the procedure of one past bug.
  const missed = silent.filter((it) => plan.scope && !isOfPastBug(it.header));
  const errors: Line[] = [
    ...measured.errors,
    ...missed.map((run) => [
      linkToCase(run.result, caseTitle(run)),
      `: it breaks with ${latest} too, and so says nothing. ${run.result.summary}`,
    ]),
    ...unjudged.map((run) => [
      linkToCase(run.result, caseTitle(run)),
      unexplained.includes(run)
        ? `: it failed, and ${latest} gave no result to compare with.`
        : `: ${run.result.summary}`,
    ]),
  ];
  const hasRun = runs.length + plan.measurements.length > 0;
  const status = reasons.length > 0 ? 'fail' : errors.length > 0 || !hasRun ? 'error' : 'pass';
  const tally = {
    runs: runs.length,
    worse: worse.length,
    regressions: regressions.length,
    errors: errors.length,
  };

  return createConclusion({
    headline: [answerOf(status, plan, tally), ...tallyOf(bugs)].join(' '),
    status,
    candidate: { version, latest, bugs, withoutPlace, withoutResult: unjudged.length },
    ...(plan.scope && {
      compared: { old: latest, new: candidate.build.name },
      differences: [
        ...distinct(worse.flatMap((it) => it.verdict.differences).filter((it) => !it.known)),
        ...differences,
      ],
      cost: measured.cost,
    }),
    sections: [
      {
        title: `What is worse than in ${latest}`,
        isReason: true,
        lines: reasons.slice(0, MOST_REASONS).flat(),
      },
      { title: 'What gave no result', isReason: true, lines: errors },
      ...bugSections(bugs, runs, candidate),
      { title: 'Exercised', isReason: status === 'pass', lines: exercised(plan, telling) },
      {
        title: 'Not exercised',
        topic: 'unchecked',
        isReason: status === 'pass',
        lines: [...notExercised(plan), ...unchecked],
      },
      { title: 'What else is worse', lines: reasons.slice(MOST_REASONS).flat() },
      {
        title: 'Intended changes',
        topic: 'changes',
        lines: describeKnown(differences.filter((it) => it.known?.isIntended && !isAdded(it))),
      },
      ...detailsOf(differences, measured, runs),
      {
        title: 'Bugs that did not show, and that the candidate is not credited with fixing',
        lines: absentBugs(gated)
          .filter((id) => !bugs.some((it) => it.id === id))
          .map((id) => `${id}: ${whyNotFixed(id, gated, candidate)}`),
      },
      {
        title: `Cases that say nothing, since ${latest} breaks them in the same way`,
        isReason: true,
        lines: groupBy(
          silent.filter((it) => !missed.includes(it)),
          caseTitle,
        ).map(([it]) => [linkToCase(it.result, caseTitle(it))]),
      },
    ],
  });
}

type Tally = Record<'runs' | 'worse' | 'regressions' | 'errors', number>;

function answerOf(status: Status, { candidate, scope }: GatePlan, tally: Tally): string {
  const { name } = candidate.build;
  const release = `the release ${candidate.latest}`;
  if (status === 'fail') {
    const faults = [
      tally.worse > 0 && `fails ${tally.worse} of ${count(tally.runs, 'case run')}`,
      tally.regressions > 0 &&
        `has ${count(tally.regressions, 'unexplained difference')} from ${release}`,
    ];
    return `Do not release ${name}. It ${and(faults.filter((it) => it !== false))}.`;
  }
  if (status === 'error') {
    const lack =
      tally.errors > 0
        ? `${count(tally.errors, 'part')} of the run gave no result`
        : 'no case was run';
    return `There is no answer for ${name}, because ${lack}.`;
  }
  return scope?.leftOut.length === 0
    ? `You can release ${name}. In all that the gate exercised, it did as well as ${release}.`
    : `${capitalised(name)} did as well as ${release} in all that was run. That was not the whole gate, so it does not say whether to release.`;
}

function tallyOf(bugs: CandidateBug[]): string[] {
  return Object.entries(TITLES).flatMap(([status, title]) => {
    const ids = bugs.filter((it) => it.status === status).map((it) => it.id);
    if (ids.length === 0) return [];
    return `${title}: ${ids.length > MOST_BUGS_NAMED ? count(ids.length, 'bug') : and(ids)}.`;
  });
}

/** A line for each fault that the candidate has and the latest patch lacks, with the cases that show it. */
function describeWorse(runs: CaseRun[]): Line[] {
  const sightings = runs.flatMap((run) =>
    compareFaults(faultsAllowedBy(run.result.expected), faultsOf(run.verdict)).worse.map(
      (fault) => ({ run, fault }),
    ),
  );
  const titleOf = (run: CaseRun): string =>
    caseTitle(run) + (run.header.cluster.timing === 'real' ? " at etcd's own timing" : '');
  // The smallest example is nearest to the cause. Failing one, it is what most cases show.
  const sizeOf = ({ run, fault }: (typeof sightings)[number]): number =>
    sizeOfExample(run.verdict.differences.find((it) => it.summary === fault.example));
  return groupBy(sightings, ({ fault }) => keyOfFaults([fault]))
    .map((alike) => ({ alike, best: alike.reduce((a, b) => (sizeOf(b) < sizeOf(a) ? b : a)) }))
    .sort((a, b) => sizeOf(a.best) - sizeOf(b.best) || b.alike.length - a.alike.length)
    .map(({ alike, best }) => [
      `${describeFault(best.fault).replace(/\.$/, '')}. It shows in `,
      ...casesOfRuns(
        alike.map((it) => it.run),
        titleOf,
      ),
      '.',
    ]);
}

function bugSections(
  bugs: CandidateBug[],
  runs: CaseRun[],
  { latest, base }: Candidate,
): SectionDraft[] {
  const linesOf = (status: string): Line[] =>
    bugs
      .filter((it) => it.status === status)
      .map(({ id, cases, isInLatest }) => {
        const where = casesOfRuns(
          runs.filter((it) => cases.includes(caseTitle(it))),
          caseTitle,
        );
        if (status === 'fixed')
          return [
            `${id}: the release ${base} has it in `,
            ...where,
            ', and the candidate is healthy.',
          ];
        const remark = isInLatest ? ` The release ${latest} has it too.` : '';
        return [`${id}: it shows in `, ...where, `.${status === 'inherited' ? '' : remark}`];
      });
  return [
    ...Object.entries(TITLES).map(([status, title]) => ({
      title,
      isReason: true,
      lines: linesOf(status),
    })),
    { title: 'Bugs that other releases of a path cause', lines: linesOf('inherited') },
  ];
}

function whyNotFixed(id: string, gated: GatedCase[], { base }: Candidate): string {
  const own = gated.filter((it) => isWrittenToHave(it, id));
  if (!own.every(isHealthy)) return 'not every case of this bug is healthy with the candidate.';
  return own.every((it) => it.control?.length)
    ? `the release ${base} does not show it in these cases either.`
    : `the release ${base} gave no result to compare with.`;
}
