// What is known of the cluster at each step of a script, and the words that depend on it.
import { NOBODY } from '../model/exchange.ts';
import type { MemberName } from '../model/member.ts';
import type { ClusterSettings } from '../model/settings.ts';
import { hasQuorum, type RosterEntry } from '../model/topology.ts';
import type { Minor } from '../model/version.ts';
import { command, type Word } from './words.ts';

/** A script cannot take a step. The message says why, and follows "since". */
export class Inexpressible extends Error {}

/** What a backup keeps. */
export interface Stored {
  /** The numbers of the keys that `put` steps wrote and no step deleted, if they are certain. */
  keys?: number[];
  hasAuth: boolean;
  isFull: boolean;
  downgradingTo?: Minor;
}

export const PASSWORD = 'secret';

export class Progress {
  roster: (RosterEntry & { isUnreachable?: boolean; storedWhenDown?: Stored })[] = [];
  stored: Stored = { keys: [], hasAuth: false, isFull: false };
  backup?: { stored: Stored; passwords: Map<string, string> };
  keysIssued = 0;
  /** Whether any step has written to the key space. */
  hasData = false;
  /** Whether the cluster version has been below the newest member's at every checkpoint. */
  hasAlwaysLagged = true;
  /** The text with which etcd must refuse the current step. */
  refused?: string;
  /** For each member that is to join by a raft snapshot, the member that is to send it. */
  readonly senders = new Map<MemberName, MemberName>();
  passwords = new Map<string, string>();
  readonly leaseSeconds = new Map<number, number>();

  constructor(
    readonly cluster: ClusterSettings,
    readonly requires: string[],
    /** Each member has an address, numbered like itself. Further ones are handed out from here on. */
    public lastAddress: number,
  ) {}

  member(name: MemberName): Progress['roster'][number] {
    const member = this.roster.find((it) => it.member === name);
    if (!member) throw new Inexpressible(`${name} is no member by then`);
    return member;
  }

  get running(): Progress['roster'] {
    return this.roster.filter((it) => it.state === 'running');
  }

  /** The command that waits for every member to catch up. With no quorum there is nothing to wait for. */
  get settle(): string[] {
    return hasQuorum(this.roster) ? ['settle'] : [];
  }

  store(change: Partial<Stored>): void {
    if (this.refused === undefined) this.stored = { ...this.stored, ...change };
  }

  /** The assignment that makes requests come from a user. */
  login(user: string): string {
    if (user === NOBODY) return "login=''";
    const password = this.passwords.get(user) ?? PASSWORD;
    if (!/^[\w-]+$/.test(password))
      throw new Inexpressible(`the password of ${user} is not one word`);
    return `login=${command(`${user}:${password}`)}`;
  }

  /** A request that etcd must take, or else refuse with the step's text. */
  request(words: Word[], as?: string): string {
    const demand = this.refused === undefined ? ['must'] : ['refused', this.refused];
    return [...(as ? [this.login(as)] : []), command(...demand, ...words)].join(' ');
  }
}
