import { fromGrpc } from '../../harness/etcd/client/errors.ts';

export const timeout = { signal: new AbortController().signal, limitMs: 200 };

/** The error that our client makes of this message from gRPC. */
export const said = (message: string) => fromGrpc(new Error(message));

/** A probe that gives these answers one by one, and throws those that are errors. */
export function inTurn(...answers: unknown[]) {
  return async () => {
    const answer = answers.shift();
    if (answer instanceof Error) throw answer;
    return answer;
  };
}
