import { createHash } from 'node:crypto';

/** Choices that depend on the seed alone. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: number | string) {}

  /** A whole number from 0 up to, but not including, the bound. */
  below(bound: number): number {
    const digest = createHash('sha256').update(`${this.seed}/${this.draws++}`).digest();
    return digest.readUIntBE(0, 6) % bound;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }

  /** One of these, each as likely as its weight says. */
  weigh<T>(choices: readonly (readonly [T, number, ...unknown[]])[]): T {
    const total = choices.reduce((sum, [, weight]) => sum + weight, 0);
    let left = (this.below(2 ** 32) / 2 ** 32) * total;
    const [chosen] = choices.find(([, weight]) => (left -= weight) < 0) ?? this.pick(choices);
    return chosen;
  }

  shuffle<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }
}
