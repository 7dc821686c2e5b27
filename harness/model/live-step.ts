import type { MemberName } from './member.ts';
import type { RosterEntry } from './topology.ts';

export interface LiveMember extends Omit<RosterEntry, 'member'> {
  name: MemberName;
  /** Its client URL, from this machine. */
  endpoint: string;
  dataDir: string;
}

/** A step that has just finished, and how to reach the cluster, which is still running. */
export interface LiveStep {
  number: number;
  title: string;
  /** The client URLs of the running voters. */
  endpoints: string[];
  /** With TLS: the paths of PEM files. */
  certificates?: { ca: string; cert: string; key: string };
  /** With authentication on: root's. Every other user has the same password. */
  login?: { username: string; password: string };
  members: LiveMember[];
}
