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

/** All that it takes to call a cluster. */
export type Access = Pick<LiveStep, 'endpoints' | 'certificates' | 'login'>;

/** The variables with which etcdctl needs no flag. */
export function etcdctlVariables({
  endpoints,
  certificates,
  login,
}: Access): Record<string, string> {
  return {
    ETCDCTL_API: '3',
    ETCDCTL_ENDPOINTS: endpoints.join(','),
    ...(certificates && {
      ETCDCTL_CACERT: certificates.ca,
      ETCDCTL_CERT: certificates.cert,
      ETCDCTL_KEY: certificates.key,
    }),
    ...(login && { ETCDCTL_USER: `${login.username}:${login.password}` }),
  };
}

/** A cluster that is held for the user. */
export interface Pause extends LiveStep {
  /** `MATRIX/CASE`. */
  name: string;
  /** What went wrong, if that is why it is held. */
  failure?: string;
  /** The folder of the members' logs, which grow while it is held. */
  logs: string;
}
