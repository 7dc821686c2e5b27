import { expect } from 'chai';
import { ReproError } from '../../harness/util/errors.ts';

/** The error of a promise that must fail. */
export function rejection(promise: Promise<unknown>): Promise<Error> {
  return promise.then(
    () => Promise.reject(new Error('expected a failure, but it succeeded')),
    (error) => error,
  );
}

function messageForUser(error: unknown): string {
  expect(error).to.be.instanceOf(ReproError);
  return (error as ReproError).message;
}

/** The message with which the work is refused. It must be one that is meant for a user. */
export function refusal(work: () => unknown): string {
  try {
    work();
  } catch (error) {
    return messageForUser(error);
  }
  return expect.fail('it was not refused');
}

/** As `refusal`, for work that is under way. */
export async function refusalOf(work: Promise<unknown>): Promise<string> {
  return messageForUser(await rejection(work));
}
