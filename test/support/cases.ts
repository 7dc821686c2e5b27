import { expect } from 'chai';
import { casesOf } from '../../harness/commands/load.ts';
import { ReproError } from '../../harness/model/errors.ts';
import { planCase } from '../../harness/plan/planner.ts';

/** The one case of a matrix with these lines as its keys. */
export function caseOf(...lines: string[]) {
  return casesOf(`cases:\n  - ${lines.join('\n    ')}\n`, 'm.yaml')[0];
}

export const planOf = (...lines: string[]) => planCase(caseOf(...lines), 1);
export const titlesOf = (phase) => phase.steps.map((step) => step.title);

/** The message with which something is refused. It must be one that is meant for a user. */
export function refusal(work: () => unknown): string {
  try {
    work();
  } catch (error) {
    expect(error).to.be.instanceOf(ReproError);
    return error.message;
  }
  return expect.fail('it was not refused');
}
