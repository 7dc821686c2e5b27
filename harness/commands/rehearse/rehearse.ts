import { SIGNATURES } from '../../checks/signatures/index.ts';
import type { Case } from '../../model/case.ts';
import type { CaseRun, Conclusion } from '../../model/results.ts';
import { hopsOf, minorsBetween } from '../../model/version.ts';
import { checkJobs, type Job, planJobs } from '../../runner/jobs.ts';
import { checkBinaries } from '../../runner/options.ts';
import type { Runner } from '../../runner/runner.ts';
import { ReproError } from '../../util/errors.ts';
import { unique } from '../../util/lists.ts';
import { and } from '../../util/wording.ts';
import { casesOf, selectCases } from '../load.ts';
import { finish, type FinishedRun, openRunner, storeMatrix } from '../reported-run.ts';
import type { RunOptions } from '../run.ts';
import { detours } from './advice.ts';
import {
  type Alternatives,
  type Answer,
  answerOf,
  conclude,
  errorsOf,
  type Rehearsal,
} from './conclusion.ts';
import { CASES, matrixFor } from './matrix.ts';
import { configSections } from './notes.ts';
import { needsAnotherPath, objectionsTo } from './objections.ts';
import { readSubject, type Subject, type SubjectOptions } from './subject.ts';

export type { Answer };
export type RehearseOptions = RunOptions & SubjectOptions;

const MATRIX = 'rehearsal.yaml';

/** The runs that a rehearsal would begin with, and how it has read the config. */
export async function planRehearsal(
  versions: string[],
  options: RehearseOptions,
): Promise<{ jobs: Job[]; sections: Conclusion['sections'] }> {
  const subject = await readSubject(versions, options);
  const sections = configSections(subject).filter((it) => it.lines.length > 0);
  return { jobs: planFor(subject, { ...options, repeat: 1 }), sections };
}

/** Runs an upgrade path as the user's tool would, and if it fails, looks for one that does not. */
export async function rehearse(
  versions: string[],
  options: RehearseOptions = {},
): Promise<FinishedRun & { answer: Answer }> {
  const subject = await readSubject(versions, options);
  // Bad input is refused before the folder of an earlier run is cleared.
  checkJobs(planFor(subject, options), options);
  const runner = await openRunner(options);
  const asked = await tryPath(runner, subject, MATRIX, options);
  const alternatives = await findSafePath(runner, asked, options);
  if (runner.signal.aborted) return { ...(await finish(runner)), answer: 'error' };
  return {
    ...(await finish(runner, { conclusion: await conclude(asked, alternatives) })),
    answer: answerOf(asked),
  };
}

function planFor(subject: Subject, options: RehearseOptions): Job[] {
  checkBinaries(options, [
    ...subject.versions,
    ...SIGNATURES.flatMap(({ bug }) => detours(subject.versions, [bug.id]).flat()),
  ]);
  return planJobs(chosen(casesOf(matrixFor(subject), MATRIX), options), options);
}

function chosen(all: Case[], options: RehearseOptions): Case[] {
  const cases = selectCases(all, options);
  if (cases.length === 0) throw new ReproError(`this shard has none of the ${all.length} cases`);
  return cases;
}

async function tryPath(
  runner: Runner,
  subject: Subject,
  matrix: string,
  options: RehearseOptions,
): Promise<Rehearsal> {
  const all = storeMatrix(runner, matrix, matrixFor(subject));
  const cases = chosen(all, options);
  const isRollback = ({ name }: Case): boolean =>
    name === CASES.rollBack || name === CASES.downgrade;
  const runs: CaseRun[] = [];
  // A cluster with an alarm refuses the first write, and so would tell nothing more.
  if (!subject.backup?.alarms.length) {
    const upgrades = cases.filter((it) => !isRollback(it));
    runs.push(...(await runner.run(planJobs(upgrades, options))));
    // Nobody needs to roll back from a path that is not to be taken.
    if (!needsAnotherPath(objectionsTo(subject, runs))) {
      runs.push(...(await runner.run(planJobs(cases.filter(isRollback), options))));
    }
  }
  const leftOut = all.length - cases.length;
  return { subject, matrix, runs, leftOut, objections: objectionsTo(subject, runs) };
}

async function findSafePath(
  runner: Runner,
  asked: Rehearsal,
  options: RehearseOptions,
): Promise<Alternatives> {
  const rejected: Alternatives['rejected'] = [];
  const isBeyondPaths = asked.objections.some(
    (it) => it.needs === 'repair' || it.needs === 'input',
  );
  if (answerOf(asked) !== 'no-go' || isBeyondPaths) return { rejected };
  if (!needsAnotherPath(asked.objections)) return { safe: asked, rejected };

  const bugs = unique(asked.runs.flatMap((it) => it.result.signatures));
  for (const subject of alternativesTo(asked.subject, bugs)) {
    if (runner.signal.aborted) break;
    const news = subject.versions.filter((it) => !asked.subject.versions.includes(it));
    const missing = await firstMissing(runner, news).catch((error: unknown) => {
      if (!runner.signal.aborted) throw error;
    });
    if (missing) {
      rejected.push({ subject, reason: `passed over, since ${missing} cannot be had.` });
      continue;
    }
    const matrix = `by-way-of-${[...news, ...(subject.restarts ? ['restarts'] : [])].join('+')}.yaml`;
    const rehearsal = await tryPath(runner, subject, matrix, options);
    const faults = rehearsal.objections.filter((it) => it.needs === 'path').map((it) => it.brief);
    const reasons = unique([...faults, ...errorsOf(rehearsal)]);
    if (reasons.length === 0) return { safe: rehearsal, rejected };
    rejected.push({ subject, reason: `${and(reasons)}.` });
  }
  return { rejected };
}

/** The smallest change first. Restarts come second, since for some damage no release is enough. */
function alternativesTo(subject: Subject, bugs: string[]): Subject[] {
  const others = detours(subject.versions, bugs).map((versions) => ({ ...subject, versions }));
  const hasNewMinor = hopsOf(subject.versions).some(({ from, to }) => minorsBetween(from, to) > 0);
  if (!hasNewMinor || bugs.length === 0) return others;
  return others.toSpliced(1, 0, { ...(others[0] ?? subject), restarts: true });
}

async function firstMissing(runner: Runner, versions: string[]): Promise<string | undefined> {
  for (const version of versions)
    if (await runner.whyUnavailable({ version, program: 'etcd' })) return version;
  return undefined;
}
