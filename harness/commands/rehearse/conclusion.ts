import { unique } from '../../model/lists.ts';
import type { CaseRun, Conclusion } from '../../model/results.ts';
import { and, count } from '../../model/words.ts';
import { upstreamAdvice } from './advice.ts';
import { whatClientsSaw } from './clients.ts';
import { configSections, notChecked, wayBack } from './notes.ts';
import type { Objection } from './objections.ts';
import type { Subject } from './subject.ts';

export type Answer = NonNullable<Conclusion['answer']>;

/** One path, rehearsed. */
export interface Trial {
  subject: Subject;
  /** The path of its matrix in the run's folder. */
  matrix: string;
  runs: CaseRun[];
  /** How many cases of the matrix `--case` or `--shard` left out. */
  leftOut: number;
  objections: Objection[];
}

/** The search for a path that works: the first that did, and why each before it did not. */
export interface Search {
  safe?: Trial;
  rejected: { subject: Subject; reason: string }[];
}

export function errorsOf({ runs }: Trial): string[] {
  return unique(runs.flatMap(({ result }) => (result.outcome === 'error' ? result.summary : [])));
}

export function answerOf(trial: Trial): Answer {
  if (errorsOf(trial).length > 0) return 'error';
  return trial.objections.length > 0 ? 'no-go' : 'go';
}

function wayOf({ versions, restarts }: Subject): string {
  const chore = restarts ? ', restarting every member before each hop to a new series' : '';
  return versions.join(' → ') + chore;
}

export async function conclude(asked: Trial, search: Search): Promise<Conclusion> {
  // The details are of the path that the user is likely to take.
  const { subject, runs } = search.safe ?? asked;
  const of = subject === asked.subject ? '' : ', on the safe path';
  const selection = `${count(asked.leftOut, 'case')} that --case or --shard left out.`;
  const sections = [
    ...configSections(subject),
    { title: `What clients saw${of}`, lines: await whatClientsSaw(runs) },
    { title: `The way back${of}`, lines: runs.length > 0 ? wayBack(subject, runs) : [] },
    {
      title: 'Not checked',
      lines: [...(asked.leftOut ? [selection] : []), ...notChecked(subject)],
    },
    { title: `Upstream's advice${of}`, lines: upstreamAdvice(subject.versions) },
    { title: 'Errors', lines: errorsOf(asked).flatMap((it) => it.split('\n')) },
    { title: 'Why not', lines: asked.objections.flatMap((it) => it.lines) },
    { title: 'Other paths', lines: otherPaths(search) },
    { title: "The matrix, in the report's folder", lines: [asked.matrix] },
  ];
  return {
    headline: headlineOf(asked, search),
    good: answerOf(asked) === 'go',
    answer: answerOf(asked),
    safePath: search.safe && safePathOf(search.safe),
    sections: sections.filter((it) => it.lines.length > 0),
  };
}

function safePathOf({ subject, matrix }: Trial): Conclusion['safePath'] {
  return { versions: subject.versions, restarts: subject.restarts ?? false, matrix };
}

function otherPaths({ safe, rejected }: Search): string[] {
  const lines = rejected.map(({ subject, reason }) => `${wayOf(subject)}: ${reason}`);
  if (!safe) return lines;
  return [...lines, `${wayOf(safe.subject)}: it works, as run by ${safe.matrix}.`];
}

function headlineOf(asked: Trial, { safe }: Search): string {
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

function adviceOf({ objections }: Trial, safe: Trial | undefined): string {
  if (objections.some((it) => it.needs === 'repair')) return 'Mend the cluster first.';
  if (!safe) return 'No safe path was found.';
  const edits = safe.objections.length > 0 ? ', with the edits to the config' : '';
  return `A safe path, which was run too: ${wayOf(safe.subject)}${edits}.`;
}
