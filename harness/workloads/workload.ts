import type { Client } from '../etcd/client/client.ts';
import type { MemberName } from '../model/member.ts';
import type { NewEvent } from '../model/recorder.ts';

export interface Endpoint {
  member: MemberName;
  client: Client;
}

/** All that a workload gets of its cluster. */
export interface WorkloadContext {
  /** The voters that serve clients now, and are not cut off. They change as the cluster is rolled. */
  endpoints(): Endpoint[];
  emit(event: NewEvent): void;
  /** Repeats a call until it succeeds. The step fails if etcd refuses it, or time runs out. */
  until<T>(wanted: string, call: () => T | Promise<T>): Promise<T>;
  /** The same, but it only tells whether the call succeeded: the judge decides what that means. */
  persist(call: () => unknown): Promise<boolean>;
  /** Ends the attempt with an error of the workload's own. */
  interrupt(reason: Error): void;
  readonly signal: AbortSignal;
}

/** A client that runs through an upgrade. It records what it sees, and judges nothing. */
export interface Workload {
  /** Makes no write while the members are compared. */
  whilePaused<T>(work: () => Promise<T>): Promise<T>;
  /** With a quorum, it first makes the calls that show whether the cluster still serves it. */
  stop(hasQuorum: boolean): Promise<void>;
}
