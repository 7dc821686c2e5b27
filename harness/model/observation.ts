import * as z from 'zod';
import { MemberEntry } from './member.ts';
import { RosterEntry } from './topology.ts';

export const PeerPort = z.object({
  url: z.string(),
  advertised: z.boolean(),
  /** `silent` accepts a connection and never replies. */
  answer: z.enum(['answers', 'silent', 'refused']),
});
export type PeerPort = z.infer<typeof PeerPort>;

export const Metric = z.object({
  name: z.string(),
  labels: z.record(z.string(), z.string()),
  value: z.number(),
});
export type Metric = z.infer<typeof Metric>;

/** What one member believes. A field is absent if it was not asked for, or not answered. */
export const MemberView = z.object({
  member: z.string(),
  server: z.string().optional(),
  /** Such as `3.5.0`, or `not_decided`. */
  cluster: z.string().optional(),
  storage: z.string().optional(),
  /** The leader's id. */
  leader: z.string().optional(),
  term: z.number().optional(),
  members: z.array(MemberEntry).optional(),
  /** The questions that it did not answer, and why. */
  unanswered: z.array(z.string()).optional(),

  // The rest is asked at checkpoints only.
  store: z.array(MemberEntry).optional(),
  peerPorts: z.array(PeerPort).optional(),
  metrics: z.array(Metric).optional(),
  hash: z.object({ revision: z.number(), compacted: z.number(), value: z.number() }).optional(),
  /** How many acknowledged writes were looked for, how many are wrong, and the first of those. */
  writes: z
    .object({ checked: z.number(), lost: z.number(), examples: z.array(z.string()) })
    .optional(),
  /** The HTTP prefixes that clients can use, such as `/v2` and `/v3beta`. */
  apis: z.array(z.string()).optional(),
});
export type MemberView = z.infer<typeof MemberView>;

/** `birth` is the one after the bootstrap. */
export const Checkpoint = z.enum(['birth', 'hop', 'check', 'end', 'failure']);
export type Checkpoint = z.infer<typeof Checkpoint>;

/** The cluster after one step. */
export const Observation = z.object({
  step: z.number(),
  checkpoint: Checkpoint.optional(),
  /** The cluster version that the plan calls for, such as `3.6`, if it calls for one. */
  due: z.string().optional(),
  roster: z.array(RosterEntry),
  views: z.array(MemberView),
  /** How long the asking took. */
  tookMs: z.number().optional(),
  /** How many lines each member's log had by then. */
  logLines: z.record(z.string(), z.number()),
});
export type Observation = z.infer<typeof Observation>;
