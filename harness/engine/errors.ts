import type { Failure } from '../model/failure.ts';
import type { MemberName } from '../model/member.ts';

/** etcd failed a step. This is evidence: the attempt observes once more, and ends. */
export class StepFailure extends Error {
  constructor(
    readonly kind: Failure['kind'],
    text: string,
    readonly member?: MemberName,
  ) {
    super(text);
  }
}

/** Chance kept the attempt from being the planned one. It says nothing about etcd. */
export class RetryableError extends Error {}
