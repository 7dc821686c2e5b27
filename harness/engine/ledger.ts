import type { MemberView } from '../model/observation.ts';

export const KEY_PREFIX = '/etcd-repro/keys/';

/** The writes that etcd has acknowledged. No key is written twice, so a retry does no harm. */
export class Ledger {
  private issued = 0;
  private acknowledged = new Map<string, string>();

  nextWrite(): { key: string; value: string } {
    const number = ++this.issued;
    return { key: KEY_PREFIX + String(number).padStart(6, '0'), value: `value ${number}` };
  }

  acknowledge({ key, value }: { key: string; value: string }): void {
    this.acknowledged.set(key, value);
  }

  /** Gives how many it forgot. A key with a wrong value is kept, to be found out. */
  forgetAllBut(held: Map<string, string>): number {
    const lost = [...this.acknowledged.keys()].filter((key) => !held.has(key));
    for (const key of lost) this.acknowledged.delete(key);
    return lost.length;
  }

  copy(): Ledger {
    return Object.assign(new Ledger(), {
      issued: this.issued,
      acknowledged: new Map(this.acknowledged),
    });
  }

  audit(held: Map<string, string>): NonNullable<MemberView['writes']> {
    const lost = [...this.acknowledged].filter(([key, value]) => held.get(key) !== value);
    return {
      checked: this.acknowledged.size,
      lost: lost.length,
      examples: lost.slice(0, 3).map(([key]) => key),
    };
  }
}
