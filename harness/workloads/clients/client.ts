import type { Access } from '../../model/live-step.ts';
import type { ClientHost } from '../../runtime/client-host.ts';
import type { WorkloadContext } from '../workload.ts';

/** A client did not do its work. The engine decides whether the cluster may be to blame. */
export class ClientFailure extends Error {}

/** All that a real client, or a command, gets of its cluster. */
export interface ClientContext extends WorkloadContext {
  readonly host: ClientHost;
  /** Its endpoints stay the same while members are replaced. */
  access(): Access;
  /** The case's own, for any files. */
  readonly folder: string;
  /** Whether a step has filled the quota, so that writes are meant to fail. */
  isFull(): boolean;
  /** Like `until`, with a limit of its own. It says what it last saw, if time ran out. */
  poll(seconds: number, probe: () => Promise<unknown>): Promise<string | undefined>;
}

/** A program that runs beside the cluster. It is started anew to be restarted. */
export interface RealClient {
  start(): Promise<void>;
  /** At each checkpoint with a quorum. */
  check(): Promise<void>;
  /** Records what it has written since the last time. */
  flush?(): void;
  /** If it can be made to write nothing while the members are compared. */
  whilePaused?<T>(work: () => Promise<T>): Promise<T>;
  stop(): Promise<void>;
}
