// The user's cluster, as far as a runbook and the conditions of a go depend on it.
import type { Config } from '../config/config.ts';

/** Every text in it is the user's own, or a word in capitals that stands for what is not known. */
export interface DeployedMember {
  name: string;
  id: string;
  clientUrl: string;
  peerUrls: string[];
  isLearner?: boolean;
  /** Each of these two is an absolute path, if it is known at all. */
  dataDir?: string;
  walDir?: string;
}

/** How the user reached their cluster. It has paths and a name, and never a secret. */
export interface ClientAccess {
  cacert?: string;
  cert?: string;
  key?: string;
  user?: string;
  skipsVerification?: boolean;
}

export interface Deployment {
  /** In the order in which they take their turns. */
  members: [DeployedMember, ...DeployedMember[]];
  /** Whether the members' names, ids and URLs are the real ones. */
  isNamed: boolean;
  hasTls: boolean;
  hasAuth: boolean;
  /** Whose commands the runbook gives: a profile's name, or `containers` for a tool that has none. */
  platform: string;
  config?: Config;
  /** Present if the live cluster was examined. */
  access?: ClientAccess;
  /** Whether a member is known to hold v2 keys. */
  hasV2Keys: boolean;
}

export function unnamedMember(number: number): DeployedMember {
  const [name, id, clientUrl] = [`NAME_${number}`, `ID_${number}`, `CLIENT_URL_${number}`];
  return { name, id, clientUrl, peerUrls: [`PEER_URL_${number}`] };
}

/** The member whose turn is last. It is made the leader, and the backups are taken from it. */
export function lastOf(members: Deployment['members']): DeployedMember {
  return members.at(-1) ?? members[0];
}

/** What an edit calls the place of a flag that a running member has. */
export function placeOfMember(name: string): string {
  return `the member ${asText(name)}`;
}

/** In a sentence, a backtick in a user's name would end or begin code. */
export function asText(name: string): string {
  return name.replaceAll('`', "'");
}
