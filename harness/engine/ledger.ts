import type { Item, MemberView } from '../model/observation.ts';

export const KEY_PREFIX = '/etcd-repro/keys/';

export interface Write {
  key: string;
  value: string;
}

export interface Entry {
  what: Write | Item;
  /** A write's. */
  revision?: number;
  /** Once the members have caught up: a raft index from which on a member must have it. */
  index?: number;
  /** For a lease: the soonest that it may expire, on the clock of `performance.now`. */
  expiresAt?: number;
}

/** What etcd has acknowledged. No key is written twice, so a retry does no harm. */
export class Ledger {
  private issued = 0;
  private pending: Entry[] = [];
  private entries: Entry[] = [];

  nextWrite(): Write {
    const number = ++this.issued;
    return { key: KEY_PREFIX + String(number).padStart(6, '0'), value: `value ${number}` };
  }

  acknowledge(...entries: Entry[]): void {
    this.pending.push(...entries);
  }

  /** Some member has this revision at or before this index, and all that is acknowledged too. */
  confirm({ index, revision }: { index: number; revision: number }): void {
    for (const entry of this.pending.splice(0)) {
      // An entry raises the revision by one at most, which tells how early a write must have come.
      this.entries.push({
        ...entry,
        index: index - Math.max(0, revision - (entry.revision ?? revision)),
      });
    }
  }

  /** For a restore or a forced start, whose members have all of it from their first moment. */
  carryOver(upToIndex = Infinity): Ledger {
    const kept = this.entries.filter(({ index = 0 }) => index <= upToIndex);
    const entries = kept.map((it) => ({ ...it, index: 0 }));
    return Object.assign(new Ledger(), { issued: this.issued, entries });
  }

  get size(): number {
    return this.entries.length;
  }

  /** The items that a member must have once it has applied this index, and still now. */
  items(applied = Infinity): Item[] {
    return this.expectedAt(applied).filter((it) => 'kind' in it);
  }

  audit(held: Map<string, string>, applied: number): NonNullable<MemberView['writes']> {
    const writes = this.expectedAt(applied).filter((it) => 'key' in it);
    const lost = writes.filter(({ key, value }) => held.get(key) !== value).map((it) => it.key);
    return { checked: writes.length, lost: lost.length, examples: lost.sort().slice(0, 3) };
  }

  private expectedAt(applied: number): Entry['what'][] {
    const now = performance.now();
    return this.entries
      .filter(({ index = 0, expiresAt = Infinity }) => index <= applied && expiresAt > now)
      .map((it) => it.what);
  }
}

export const LEASED_PREFIX = '/etcd-repro/leases/';

export function leasedKey(lease: number | string): string {
  return `${LEASED_PREFIX}${lease}/key`;
}
