// Whether the other members refuse a login too tells a wrong record on one member from a wrong user.
import { ROOT } from '../model/steps/requests.ts';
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

/** Any call may have to log in first. It does so as root, unless its step names a user. */
function refusedUserOf(action: Action, { message }: StepFailure): string | undefined {
  if (action.do === 'login') return action.user;
  if (!message.endsWith('invalid user ID or password')) return undefined;
  // What a member is added as is no user.
  return (action.do !== 'add' && 'as' in action ? action.as : undefined) ?? ROOT;
}
