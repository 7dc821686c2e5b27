// Whether the other members refuse a login too tells a wrong record on one member from a wrong user.
import type { Action } from '../model/steps/steps.ts';
import { and } from '../util/wording.ts';
import { logInOn } from './actions/auth.ts';
import type { Cluster } from './cluster.ts';
import { StepFailure } from './errors.ts';

/** Throws a step's error again. If it is a login that works on other members, it then says so. */
export async function rethrowWithOtherLogins(
  cluster: Cluster,
  action: Action,
  error: unknown,
): Promise<never> {
  if (!(error instanceof StepFailure && error.kind === 'refused')) throw error;
  const user = refusedUserOf(action, error);
  if (user === undefined) throw error;
  const others = cluster.majority.filter((it) => it.name !== error.member);
  const answers = await Promise.allSettled(others.map((it) => logInOn(cluster, it, user)));
  const takers = others.filter((_, index) => answers[index]?.status === 'fulfilled');
  if (takers.length === 0) throw error;
  const text = `${error.message}; the same login works on ${and(takers.map((it) => it.name))}`;
  throw new StepFailure('refused', text, error.member, {
    ...error.details,
    code: 'login-differs',
    about: user,
  });
}

/** A step that calls as a user logs in first, and may be refused at that point or later. */
function refusedUserOf(action: Action, { message }: StepFailure): string | undefined {
  if (action.do === 'login') return action.user;
  // What a member is added as is no user.
  if (action.do === 'add') return undefined;
  return 'as' in action && message.endsWith('invalid user ID or password') ? action.as : undefined;
}
