// What several runs say together. It is never better than what the worst of them says.
import { mergeExplorations } from '../../model/exploration.ts';
import type { CaseRun, Conclusion, Part, Run } from '../../model/results.ts';
import { totalsOf } from '../../report/headline.ts';
import { count } from '../../util/wording.ts';
import { conclude } from '../explore/conclusion.ts';

const WORST_FIRST = ['error', 'no-go', 'go'] as const;

/** The cases are by the ids of their records. Searches become one, whose finds are in `folder`. */
export function mergeConclusions(
  parts: Part[],
  cases: Map<string, CaseRun>,
  folder: string,
): Pick<Run, 'conclusion' | 'exploration'> {
  const searches = parts.flatMap((it) => it.exploration ?? []);
  const exploration = searches.length > 0 ? mergeExplorations(searches, folder) : undefined;
  const searched = exploration && {
    ...conclude(exploration),
    good: parts.every((it) => !it.exploration || it.conclusion?.good),
  };
  const conclusions = [
    searched,
    ...parts.map((it) => (it.exploration ? undefined : it.conclusion)),
  ].filter((it) => it !== undefined);

  const spokenFor = new Set(parts.flatMap((it) => it.records));
  const rest = [...cases].flatMap(([id, run]) => (spokenFor.has(id) ? [] : run));
  if (conclusions.length > 0 && rest.length > 0) {
    const headline = `${totalsOf({ cases: rest })}.`;
    conclusions.push({ headline, good: rest.every((it) => it.result.asExpected), sections: [] });
  }
  return {
    exploration,
    conclusion: conclusions.length > 1 ? combine(conclusions) : conclusions[0],
  };
}

function combine(conclusions: Conclusion[]): Conclusion {
  const sorted = conclusions.toSorted((a, b) => Number(a.good) - Number(b.good));
  const good = sorted.every((it) => it.good);
  const answer = WORST_FIRST.find((it) => sorted.some((own) => own.answer === it));
  return {
    headline: `${sorted[0]?.headline ?? ''} See ${count(sorted.length - 1, 'more conclusion')} below.`,
    good,
    answer: answer === 'go' && !good ? undefined : answer,
    sections: [
      {
        title: 'The conclusions of the merged runs',
        lines: sorted.map(
          (it, index) => `${index + 1} (${it.good ? 'passed' : 'failed'}): ${it.headline}`,
        ),
      },
      ...sorted.flatMap(({ sections }, index) =>
        sections.map((it) => ({ ...it, title: `Conclusion ${index + 1}: ${it.title}` })),
      ),
    ],
  };
}
