import type { ComponentChildren, VNode } from 'preact';
import type { CaseRun } from '../../../model/results.ts';
import { type Link, type Phrase, phrasesOf, type Section, textOf } from '../../../model/section.ts';
import { IssueLink } from '../badges.tsx';
import { caseLink, fileLink, runbookLink } from '../links.ts';
import { withCode } from '../prose.tsx';
import { worstOf } from './contrast.ts';
import type { RunProps } from './props.ts';

const INDENT = '  ';

interface Props extends RunProps {
  sections: Section[];
}

export function idOfSection({ run }: RunProps, section: Section): string {
  return `section-${(run.conclusion?.sections.indexOf(section) ?? 0) + 1}`;
}

/** The reasons for a conclusion, in which the run's cases and files are links. */
export function Reasons({ sections, ...props }: Props): VNode {
  return (
    <div class="card conclusion">
      {sections.map((section) => (
        <section id={idOfSection(props, section)} tabIndex={-1}>
          <h2>{withCode(section.title)}</h2>
          <Points lines={phrasesOf(section)} draw={(it) => drawPhrase(it, props)} />
        </section>
      ))}
    </div>
  );
}

/** Its further sections, folded. */
export function Details({ sections, ...props }: Props): VNode | null {
  if (sections.length === 0) return null;
  return (
    <div class="card conclusion folds">
      {sections.map((section) => (
        <details id={idOfSection(props, section)} tabIndex={-1}>
          <summary>{withCode(section.title)}</summary>
          <Points lines={phrasesOf(section)} draw={(it) => drawPhrase(it, props)} />
        </details>
      ))}
    </div>
  );
}

export function drawPhrase(phrase: Phrase, { run, files, runbooks }: RunProps): ComponentChildren {
  if (typeof phrase === 'string') return withCode(phrase);
  const { file } = phrase;
  if (file === undefined) return linkToRun(phrase, run.cases);
  const runbook = runbooks.find((it) => it.file === file);
  if (runbook) return <a href={runbookLink(runbook.folder)}>{file}</a>;
  return files.includes(file) ? <a href={fileLink(file)}>{file}</a> : file;
}

interface PointsProps {
  /** Each begins with a text, which holds its indentation. */
  lines: Phrase[][];
  draw: (phrase: Phrase) => ComponentChildren;
}

/** An indented line belongs to the line before it. */
function Points({ lines, draw }: PointsProps) {
  const points: { phrases: Phrase[]; inner: Phrase[][] }[] = [];
  for (const [first = '', ...rest] of lines) {
    const [last, start] = [points.at(-1), textOf([first])];
    if (last && start.startsWith(INDENT)) last.inner.push([start.slice(INDENT.length), ...rest]);
    else points.push({ phrases: [start.trimStart(), ...rest], inner: [] });
  }
  return (
    <ul>
      {points.map(({ phrases, inner }) => {
        const text = textOf(phrases);
        return (
          <li class={/^\d+\. /.test(text) ? 'numbered' : undefined}>
            {/^https:\S+$/.test(text) ? <IssueLink url={text} /> : phrases.map(draw)}
            {inner.length > 0 && <Points lines={inner} draw={draw} />}
          </li>
        );
      })}
    </ul>
  );
}

/** If the case was run several times, the link leads to the worst of its runs. */
function linkToRun({ text, case: wanted }: Link, cases: CaseRun[]): ComponentChildren {
  const [first, ...others] = cases.filter(
    ({ result: { matrix, name, variant } }) =>
      matrix === wanted?.matrix && name === wanted.name && variant === wanted.variant,
  );
  return first ? <a href={caseLink(worstOf([first, ...others]))}>{text}</a> : text;
}
