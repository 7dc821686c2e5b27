import * as z from 'zod';
import { MemberEntry } from './member.ts';
import { type Minor, minorsBetween } from './version.ts';

/** A member as it should be, going by what the harness did and etcd acknowledged. */
export const RosterEntry = z.object({
  member: z.string(),
  /** Unknown until a founder has told it. */
  id: z.string().optional(),
  version: z.string().optional(),
  learner: z.boolean(),
  /** `exited` is the only one that nobody asked for. */
  state: z.enum(['unstarted', 'running', 'paused', 'stopped', 'exited']),
});
export type RosterEntry = z.infer<typeof RosterEntry>;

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

export function hasQuorum(roster: readonly Pick<RosterEntry, 'learner' | 'state'>[]): boolean {
  const voters = roster.filter((it) => !it.learner);
  return voters.filter((it) => it.state === 'running').length > voters.length / 2;
}

/** The storage version that goes with a cluster version. No member writes one older than 3.5. */
export function storageVersionFor(cluster: Minor): Minor {
  return minorsBetween('3.5', cluster) < 0 ? '3.5' : cluster;
}
