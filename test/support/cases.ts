import { casesOf } from '../../harness/commands/load.ts';
import { planCase } from '../../harness/plan/planner.ts';

/** The one case of a matrix with these lines as its keys. */
export function caseOf(...lines: string[]) {
  return casesOf(`cases:\n  - ${lines.join('\n    ')}\n`, 'm.yaml')[0];
}

export const planOf = (...lines: string[]) => planCase(caseOf(...lines), 1);
export const titlesOf = (phase) => phase.steps.map((step) => step.title);
