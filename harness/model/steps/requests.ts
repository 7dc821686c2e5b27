// The steps that ask something of one member and leave the membership alone. The planner needs to
// know no more of them than is here, so a new one is an entry below and a handler in the engine.
import * as z from 'zod';
import type { Feature } from '../version-table.ts';
import { member, text, wholeNumber } from './fields.ts';
import { type StepKind, stepKind, type StepOf } from './kind.ts';

/** The user, and the role, that may do anything. */
export const ROOT = 'root';

/** What the planner checks. Things have names such as `the user alice`, which its errors quote. */
export interface Terms {
  /** What the member that takes the call must have. */
  feature?: Feature;
  /** What earlier steps must have made. */
  uses?: (string | false)[];
  /** What it makes, which must not exist yet. */
  makes?: string[];
}

const via = member().optional();
type Options<Shape extends z.ZodRawShape> = z.ZodObject<
  Shape & { via: typeof via },
  z.core.$strict
>;

interface RequestKind<Shape extends z.ZodRawShape> extends StepKind<Options<Shape>> {
  terms: (options: z.output<Options<Shape>>) => Terms;
}

function request<Shape extends z.ZodRawShape>(
  about: string,
  shape: Shape,
  main?: keyof Shape | 'via',
  terms: RequestKind<Shape>['terms'] = () => ({}),
): RequestKind<Shape> {
  return { ...stepKind(about, { ...shape, via }, main as string | undefined), terms };
}

const AUTHENTICATION = 'authentication';
const theUser = (name: string): string => `the user ${name}`;
const theRole = (name: string): string => `the role ${name}`;
const theLease = (id: number): string => `the lease ${id}`;
const toCallAs = (user?: string): string[] => (user ? [AUTHENTICATION, theUser(user)] : []);

const word = z.string().regex(/^\w[\w-]*$/, 'must be one word');
const newName = word.refine((it) => it !== ROOT, `${ROOT} is made by \`enable-auth\``);
const WATCH_START = 'must be a revision, +N for one that is N ahead, or `compacted`';
const leaseId = wholeNumber(-1e9, 1e9).refine((it) => it !== 0, 'must not be 0');

/** A call that changes nothing, by root or by the user that `as` names. */
function call(about: string, feature?: Feature) {
  return request(about, { as: word.optional() }, 'via', ({ as }) => ({
    feature,
    uses: toCallAs(as),
  }));
}

export const REQUESTS = {
  put: request(
    'Write new keys, which every later checkpoint reads back.',
    {
      count: wholeNumber(1, 100_000).default(1),
      size: wholeNumber(1, 10 * 2 ** 20).optional(),
      as: word.optional(),
    },
    'count',
    ({ as }) => ({ uses: toCallAs(as) }),
  ),
  delete: request(
    'Delete the latest keys that steps wrote, or all of them. They must stay gone.',
    { count: wholeNumber(1, 100_000).optional() },
    'count',
  ),
  compact: request('Compact the history to the current revision.', {}, 'via'),
  watch: request(
    "Watch the steps' keys from a revision until the path ends, and judge what is delivered.",
    {
      from: z
        .union(
          [
            z.string().regex(/^(compacted|\+?[1-9]\d{0,11})$/, WATCH_START),
            z.number().int().positive().transform(String),
          ],
          WATCH_START,
        )
        .default('+1'),
    },
    'from',
  ),
  'fill-quota': request('Write large values until etcd raises its NOSPACE alarm.', {}, 'via'),
  disarm: request('Disarm every alarm, as `etcdctl alarm disarm` does.', {}, 'via'),
  snapshot: request('Write until every running member has saved a raft snapshot.', {}),
  backup: request("Save a member's database, as `etcdctl snapshot save` does.", {}, 'via'),
  'await-log': request(
    'Wait until some member has logged this text since its latest start.',
    { text },
    'text',
  ),

  'enable-auth': request(
    'Add root and enable authentication. From then on the harness calls as root.',
    {},
    'via',
    () => ({ makes: [AUTHENTICATION, theUser(ROOT), theRole(ROOT)] }),
  ),
  'add-role': request('Add a role.', { name: newName }, 'name', ({ name }) => ({
    makes: [theRole(name)],
  })),
  permit: request(
    'Let a role read and write the keys under a prefix.',
    { role: word, prefix: text.regex(/^[ -~]+$/, 'must be plain ASCII').default('/') },
    'role',
    ({ role }) => ({ uses: [theRole(role)] }),
  ),
  'add-user': request(
    'Add a user with a throwaway password, and give it a role if one is named.',
    { name: newName, role: word.optional() },
    'name',
    ({ name, role }) => ({ uses: [role !== undefined && theRole(role)], makes: [theUser(name)] }),
  ),
  'change-password': request(
    "Set a user's password again, to what it was.",
    { user: word.default(ROOT) },
    'user',
    ({ user }) => ({ uses: [theUser(user)] }),
  ),
  login: request('Log in on a member.', { user: word.default(ROOT) }, 'user', ({ user }) => ({
    uses: [AUTHENTICATION, theUser(user)],
  })),

  'grant-lease': request(
    'Grant a lease of `ttl` seconds, and attach a key to it. Nothing renews it.',
    { id: leaseId, ttl: wholeNumber(1, 86_400).default(600) },
    'id',
    ({ id }) => ({ makes: [theLease(id)] }),
  ),
  'check-lease': request('Fail unless a lease is alive.', { id: leaseId }, 'id', ({ id }) => ({
    feature: 'leaseTimeToLive',
    uses: [theLease(id)],
  })),
  'await-expiry': request(
    "Wait until a lease expires, and fail if any running member keeps the lease's key.",
    { id: leaseId },
    'id',
    ({ id }) => ({ uses: [theLease(id)] }),
  ),

  status: call('Ask a member for its status, as `etcdctl endpoint status` does.'),
  'member-list': call('Ask a member for the member list.'),
  'alarm-list': call('Ask a member for the alarms, which adds a raft entry.'),
  'auth-status': call('Ask a member whether authentication is on.', 'authStatus'),
  health: request('GET /health, as a load balancer or a liveness probe does.', {}, 'via'),
  v2: request(
    'Send a request to the v2 API. The path is what follows /v2.',
    {
      path: z.string().regex(/^\/[!-~]*$/, 'must be a path such as /keys/a'),
      method: z.enum(['GET', 'PUT', 'POST', 'DELETE']).default('GET'),
      body: text.optional(),
    },
    'path',
    () => ({ feature: 'v2Api' }),
  ),
};

export type Request = StepOf<typeof REQUESTS>;

export function isRequest(step: { do: string }): step is Request {
  return Object.hasOwn(REQUESTS, step.do);
}

export function termsOf(step: Request): Terms {
  // TypeScript cannot see that the terms and the step are picked by the same name.
  return (REQUESTS[step.do].terms as (step: Request) => Terms)(step);
}
