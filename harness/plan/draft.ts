import type { MemberName } from '../model/member.ts';
import type { Phase } from '../model/phase.ts';
import type { Plan, PlannedStep } from '../model/plan.ts';
import type { FlagChanges, Flags } from '../model/settings.ts';
import type { HistoryChange } from '../model/steps/implied.ts';
import { type Action, titleOf } from '../model/steps/steps.ts';
import { hasQuorum, isCut, majority, type RosterEntry } from '../model/topology.ts';
import { lowest, type Minor, minorOf, type Version } from '../model/version.ts';
import { type Feature, has, versionsWith } from '../model/version-table.ts';
import type { Place } from '../util/errors.ts';

/** A step that cannot be planned. A caller that knows its place in the matrix fills that in. */
export class Unplannable extends Error {
  place?: Place;
}

/** What a cluster's data says of it. A backup keeps this, and a restore brings it back. */
export interface Stored {
  /** The users, roles and leases that requests have made. */
  made: readonly string[];
  downgradingTo?: Minor;
  /** The cluster version at the last checkpoint that called for one. */
  settledAt?: Minor;
  /** A step has filled the quota. */
  isFull?: boolean;
  isCompacted?: boolean;
}

export interface PlannedMember extends RosterEntry {
  version: Version;
  flags: Flags;
  /** The hop under way, until this member has its flags. They are not for the old release. */
  hopAhead?: { to: Version; flags?: FlagChanges };
  unreachable?: boolean;
  /** What the cluster had stored when this member last went down. */
  storedWhenDown?: Stored;
  /** Its last start was one that must fail. */
  hasFailed?: boolean;
  /** It has been cut off ever since its last start, so it has not begun to serve clients. */
  startedCutOff?: boolean;
}

interface PlannedComparison {
  seed: number;
  rounds: number;
  /** The release of the reference, once there is one. */
  reference?: Version;
  /** Whether the cluster holds the seeded state. */
  isSeeded: boolean;
  history: HistoryChange;
}

/** A plan being written, and the cluster as it will be after the steps so far. */
export class Draft {
  readonly phases: Plan['phases'] = [];
  /** The warnings of a procedure that is legal but unwise. */
  readonly oddities = new Set<string>();
  /** What etcd is too old to do as the case asks. */
  readonly limitations = new Set<string>();
  /** Oldest first. */
  members: PlannedMember[] = [];
  /** Who was last made leader, if it still runs. */
  leader?: PlannedMember;
  /** Whom `leader` and `follower` last meant, so that `stop: leader` pairs with `start: leader`. */
  readonly lastInRole = new Map<string, PlannedMember>();
  stored: Stored = { made: [] };
  backup?: Stored;
  /** Present if the case has `compare: true`. */
  comparison?: PlannedComparison;
  hasTraffic = false;
  hasClients = false;
  hasWatches = false;
  /** The members that were removed, as they were then. */
  readonly removed: PlannedMember[] = [];
  /** Everyone who ever was a member. */
  readonly names: MemberName[] = [];
  private numbered = 0;

  /** The version and flags are those that a new member gets. */
  constructor(
    public version: Version,
    public flags: Flags,
  ) {}

  begin(phase: Phase): void {
    this.phases.push({ ...phase, steps: [] });
  }

  emit(action: Action, refused?: string): void {
    const title =
      titleOf(action) + (refused === undefined ? '' : `, which must fail with "${refused}"`);
    this.steps.push({
      number: ++this.numbered,
      title,
      action,
      ...(refused !== undefined && { refused }),
    });
  }

  /** Those of the current phase. */
  get steps(): PlannedStep[] {
    return this.phases.at(-1)?.steps ?? [];
  }

  warn(text: string): void {
    this.oddities.add(text);
  }

  warnUnlessVoter(what: string, contact: PlannedMember): void {
    const state = contact.learner ? 'a learner' : 'cut off';
    if (!this.voters.includes(contact))
      this.warn(`${what} goes to ${contact.member}, which is ${state} by then.`);
  }

  store(changes: Partial<Stored>): void {
    this.stored = { ...this.stored, ...changes };
  }

  get nextName(): MemberName {
    return `m${this.names.length + 1}`;
  }

  takeName(): MemberName {
    const name = this.nextName;
    this.names.push(name);
    return name;
  }

  newMember(version: Version, learner = false): PlannedMember {
    const member = this.takeName();
    const entry: PlannedMember = {
      member,
      version,
      learner,
      flags: this.flags,
      state: 'unstarted',
    };
    this.members.push(entry);
    return entry;
  }

  findRemoved(name: MemberName): PlannedMember | undefined {
    return this.removed.find((it) => it.member === name);
  }

  get running(): PlannedMember[] {
    return this.members.filter((it) => it.state === 'running');
  }

  /** Only the voters that can take a call that needs a quorum: they run, and reach the leader. */
  get voters(): PlannedMember[] {
    return majority(this.members).filter((it) => !it.learner);
  }

  /** The newest running voter, which is where cluster-api and most operators send their calls. */
  contact(except?: PlannedMember): PlannedMember {
    const contact = this.voters.findLast((it) => it !== except);
    if (!contact) throw new Unplannable('no voter is left running to take the call');
    return contact;
  }

  /** The cluster version that is due, if one is: the leader sets it only when it reaches everyone. */
  get expected(): Minor | undefined {
    if (this.members.some((it) => it.state !== 'running' || it.unreachable || isCut(it)))
      return undefined;
    return this.stored.downgradingTo ?? minorOf(this.oldestVersion());
  }

  oldestVersion(...others: Version[]): Version {
    return lowest([...this.members.map((it) => it.version), ...others]) ?? this.version;
  }

  can(feature: Feature): boolean {
    return has(this.oldestVersion(), feature);
  }

  needFeature(feature: Feature, what: string, ...others: Version[]): void {
    const version = this.oldestVersion(...others);
    if (has(version, feature)) return;
    throw new Unplannable(
      `${what} needs etcd ${versionsWith(feature)}, and ${version} is in the cluster`,
    );
  }

  needQuorum(what: string): void {
    if (!hasQuorum(this.members))
      throw new Unplannable(
        `${what} needs a quorum, and too few voters are running and connected by then`,
      );
  }
}
