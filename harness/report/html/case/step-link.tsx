import type { VNode } from 'preact';
import type { CaseRun } from '../../../model/results.ts';
import { caseLink } from '../links.ts';

export function StepLink({ run, step }: { run: CaseRun; step: number }): VNode {
  return <a href={caseLink(run, { step })}>Step {step}</a>;
}
