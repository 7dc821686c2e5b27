/** The error of a promise that must fail. */
export function rejection(promise: Promise<unknown>): Promise<Error> {
  return promise.then(
    () => Promise.reject(new Error('expected a failure, but it succeeded')),
    (error) => error,
  );
}
