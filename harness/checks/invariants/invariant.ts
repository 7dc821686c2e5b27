import type { FailureDetails } from '../../model/failure.ts';
import type { MemberView, Observation } from '../../model/observation.ts';

/** Its text completes a sentence that begins with the member's name. */
export type Violation = FailureDetails & { text: string };

/** What is wrong with one member's view. Each is narrow, so a signature can excuse it alone. */
export type Invariant = (
  view: MemberView,
  cluster: Observation,
) => (Violation | string | false | undefined)[];
