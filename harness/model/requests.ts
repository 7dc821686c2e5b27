// The steps that ask something of one member and leave the membership alone. The planner needs to
// know no more of them than is here, so a new one is an entry below and a handler in the engine.
import type { z } from 'zod';
import { member, text, wholeNumber } from './fields.ts';
import { type StepKind, type StepOf, stepKind } from './step-kind.ts';

const via = member().optional();

function request<Shape extends z.ZodRawShape>(
  about: string,
  shape: Shape,
  main?: keyof Shape | 'via',
): StepKind<z.ZodObject<Shape & { via: typeof via }, z.core.$strict>> {
  return stepKind(about, { ...shape, via }, main as string | undefined);
}

export const REQUESTS = {
  put: request(
    'Write new keys, which every later checkpoint reads back.',
    { count: wholeNumber(1, 100_000).default(1) },
    'count',
  ),
  snapshot: request('Write until every running member has saved a raft snapshot.', {}),
  backup: request("Save a member's database, as `etcdctl snapshot save` does.", {}, 'via'),
  'await-log': request(
    'Wait until some member has logged this text since its latest start.',
    { text },
    'text',
  ),
};

export type Request = StepOf<typeof REQUESTS>;

export function isRequest(step: { do: string }): step is Request {
  return Object.hasOwn(REQUESTS, step.do);
}
