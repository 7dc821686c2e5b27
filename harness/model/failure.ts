import * as z from 'zod';

/** Something that etcd did wrong, or would not do. */
export const Failure = z.object({
  /** `unmet`: etcd answered a step, but not with what the step must find. */
  kind: z.enum(['refused', 'exit', 'timeout', 'unmet', 'invariant']),
  step: z.number(),
  /** The action that was under way, such as `add`, or the invariant's name. */
  during: z.string(),
  member: z.string().optional(),
  text: z.string(),
});
export type Failure = z.infer<typeof Failure>;

export function describeFailure({ kind, during, member, text }: Failure): string {
  return kind === 'refused' ? `${member ?? 'etcd'} refused ${during}: ${text}` : text;
}
