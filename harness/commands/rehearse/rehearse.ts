import type { Case } from '../../model/case.ts';
import { ReproError } from '../../model/errors.ts';
import { unique } from '../../model/lists.ts';
import type { CaseRun, Conclusion } from '../../model/results.ts';
import { hopsOf, minorsBetween } from '../../model/version.ts';
import { and } from '../../model/words.ts';
import { type Job, planJobs } from '../jobs.ts';
import { Lab } from '../lab/lab.ts';
import { casesOf, selectCases } from '../load.ts';
import type { FinishedRun } from '../records/publish.ts';
import type { RunOptions } from '../run.ts';
import { detours } from './advice.ts';
import {
  type Answer,
  answerOf,
  conclude,
  errorsOf,
  type Search,
  type Trial,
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
  planFor(subject, options);
  const lab = await Lab.open(options);
  const asked = await tryPath(lab, subject, MATRIX, options);
  const search = await findSafePath(lab, asked, options);
  if (lab.signal.aborted) return { ...(await lab.finish()), answer: 'error' };
  return { ...(await lab.finish(await conclude(asked, search))), answer: answerOf(asked) };
}

function planFor(subject: Subject, options: RehearseOptions): Job[] {
  return planJobs(chosen(casesOf(matrixFor(subject), MATRIX), options), options);
}

function chosen(all: Case[], options: RehearseOptions): Case[] {
  const cases = selectCases(all, options);
  if (cases.length === 0) throw new ReproError(`this shard has none of the ${all.length} cases`);
  return cases;
}

async function tryPath(
  lab: Lab,
  subject: Subject,
  matrix: string,
  options: RehearseOptions,
): Promise<Trial> {
  const all = lab.store(matrix, matrixFor(subject));
  const cases = chosen(all, options);
  const isWayBack = ({ name }: Case): boolean =>
    name === CASES.rollBack || name === CASES.downgrade;
  const runs: CaseRun[] = [];
  // A cluster with an alarm refuses the first write, and so would tell nothing more.
  if (!subject.backup?.alarms.length) {
    const waysForth = cases.filter((it) => !isWayBack(it));
    runs.push(...(await lab.run(planJobs(waysForth, options))));
    // Nobody needs the way back from a path that is not to be taken.
    if (!needsAnotherPath(objectionsTo(subject, runs))) {
      runs.push(...(await lab.run(planJobs(cases.filter(isWayBack), options))));
    }
  }
  const leftOut = all.length - cases.length;
  return { subject, matrix, runs, leftOut, objections: objectionsTo(subject, runs) };
}

async function findSafePath(lab: Lab, asked: Trial, options: RehearseOptions): Promise<Search> {
  const rejected: Search['rejected'] = [];
  const needsRepair = asked.objections.some((it) => it.needs === 'repair');
  if (answerOf(asked) !== 'no-go' || needsRepair) return { rejected };
  if (!needsAnotherPath(asked.objections)) return { safe: asked, rejected };

  const bugs = unique(asked.runs.flatMap((it) => it.result.signatures));
  for (const subject of alternativesTo(asked.subject, bugs)) {
    if (lab.signal.aborted) break;
    const news = subject.versions.filter((it) => !asked.subject.versions.includes(it));
    const missing = await firstMissing(lab, news);
    if (missing) {
      rejected.push({ subject, reason: `passed over, since ${missing} cannot be had.` });
      continue;
    }
    const matrix = `by-way-of-${[...news, ...(subject.restarts ? ['restarts'] : [])].join('+')}.yaml`;
    const trial = await tryPath(lab, subject, matrix, options);
    const faults = trial.objections.filter((it) => it.needs === 'path').map((it) => it.brief);
    const reasons = unique([...faults, ...errorsOf(trial)]);
    if (reasons.length === 0) return { safe: trial, rejected };
    rejected.push({ subject, reason: `${and(reasons)}.` });
  }
  return { rejected };
}

/** The smallest change first. Restarts come second, since for some damage no release is enough. */
function alternativesTo(subject: Subject, bugs: string[]): Subject[] {
  const others = detours(subject.versions, bugs).map((versions) => ({ ...subject, versions }));
  const hasNewSeries = hopsOf(subject.versions).some(({ from, to }) => minorsBetween(from, to) > 0);
  if (!hasNewSeries || bugs.length === 0) return others;
  return others.toSpliced(1, 0, { ...(others[0] ?? subject), restarts: true });
}

async function firstMissing(lab: Lab, versions: string[]): Promise<string | undefined> {
  for (const version of versions) {
    const reason = await lab.whyUnavailable(version).catch((error: unknown) => {
      if (lab.signal.aborted) return 'interrupted';
      throw error;
    });
    if (reason) return version;
  }
  return undefined;
}
