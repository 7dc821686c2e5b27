import type { CaseRun, Conclusion } from '../../model/results.ts';
import { unique } from '../../util/lists.ts';
import { and, count } from '../../util/wording.ts';
import { upstreamAdvice } from './advice.ts';
import { whatClientsSaw } from './clients.ts';
import { configSections, notChecked, rollbackAdvice } from './notes.ts';
import type { Objection } from './objections.ts';
import type { Subject } from './subject.ts';

export type Answer = NonNullable<Conclusion['answer']>;

/** One path, rehearsed. */
export interface Rehearsal {
  subject: Subject;
  /** The path of its matrix in the run's folder. */
  matrix: string;
  runs: CaseRun[];
  /** How many cases of the matrix `--case` or `--shard` left out. */
  leftOut: number;
  objections: Objection[];
}

/** The search for a path that works: the first that did, and why each before it did not. */
export interface Alternatives {
  safe?: Rehearsal;
  rejected: { subject: Subject; reason: string }[];
}

export function errorsOf({ runs }: Rehearsal): string[] {
  return unique(runs.flatMap(({ result }) => (result.outcome === 'error' ? result.summary : [])));
}

export function answerOf(rehearsal: Rehearsal): Answer {
  if (errorsOf(rehearsal).length > 0) return 'error';
  return rehearsal.objections.length > 0 ? 'no-go' : 'go';
}

function wayOf({ versions, restarts }: Subject): string {
  const maintenanceStep = restarts
    ? ', restarting every member before each hop to a new minor version'
    : '';
  return versions.join(' → ') + maintenanceStep;
}

export async function conclude(asked: Rehearsal, alternatives: Alternatives): Promise<Conclusion> {
  // The details are of the path that the user is likely to take.
  const { subject, runs } = alternatives.safe ?? asked;
  const of = subject === asked.subject ? '' : ', on the safe path';
  const selection = `${count(asked.leftOut, 'case')} that --case or --shard left out.`;
  const sections = [
    ...configSections(subject),
    { title: `What clients saw${of}`, lines: await whatClientsSaw(runs) },
    { title: `Rollback${of}`, lines: runs.length > 0 ? rollbackAdvice(subject, runs) : [] },
    {
      title: 'Not checked',
      lines: [
        ...(asked.leftOut ? [selection] : []),
        ...unique(runs.flatMap((it) => it.result.unchecked)),
        ...notChecked(subject),
      ],
    },
    { title: `Upstream's advice${of}`, lines: upstreamAdvice(subject.versions) },
    { title: 'Errors', lines: errorsOf(asked).flatMap((it) => it.split('\n')) },
    { title: 'Why not', lines: asked.objections.flatMap((it) => it.lines) },
    { title: 'Other paths', lines: otherPaths(alternatives) },
    { title: "The matrix, in the report's folder", lines: [asked.matrix] },
  ];
  return {
    headline: headlineOf(asked, alternatives),
    good: answerOf(asked) === 'go',
    answer: answerOf(asked),
    safePath: alternatives.safe && safePathOf(alternatives.safe),
    sections: sections.filter((it) => it.lines.length > 0),
  };
}

function safePathOf({ subject, matrix }: Rehearsal): Conclusion['safePath'] {
  return { versions: subject.versions, restarts: subject.restarts ?? false, matrix };
}

function otherPaths({ safe, rejected }: Alternatives): string[] {
  const lines = rejected.map(({ subject, reason }) => `${wayOf(subject)}: ${reason}`);
  if (!safe) return lines;
  return [...lines, `${wayOf(safe.subject)}: it works, as run by ${safe.matrix}.`];
}

function headlineOf(asked: Rehearsal, { safe }: Alternatives): string {
  const { subject, runs, objections, leftOut } = asked;
  const path = wayOf(subject);
  const answer = answerOf(asked);
  if (answer === 'error') return `No answer for ${path}: the rehearsal itself failed.`;
  if (answer === 'go') {
    const scope = leftOut > 0 ? ', for the cases chosen' : '';
    return `Go${scope}: ${path} was healthy in ${runs.length} of ${count(runs.length, 'run')}.`;
  }
  const reasons = and(unique(objections.map((it) => it.brief)).slice(0, 3));
  return `No-go for ${path}: ${reasons}. ${adviceOf(asked, safe)}`;
}

function adviceOf({ objections }: Rehearsal, safe: Rehearsal | undefined): string {
  if (objections.some((it) => it.needs === 'repair')) return 'Repair the cluster first.';
  if (objections.some((it) => it.needs === 'input'))
    return 'Give them in a form that is read, such as a list of flags.';
  if (!safe) return 'No safe path was found.';
  const edits = safe.objections.length > 0 ? ', with the edits to the config' : '';
  return `A safe path, which was run too: ${wayOf(safe.subject)}${edits}.`;
}
