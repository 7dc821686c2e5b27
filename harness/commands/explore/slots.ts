/** So many places to run in. Of those who wait for one, the lowest rank goes first. */
export class Slots {
  private readonly waiting: { rank: number; admit: () => void }[] = [];

  constructor(private free: number) {}

  /** Gives the function that frees the place, which may be called more than once. */
  async take(rank: number): Promise<() => void> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((admit) => this.waiting.push({ rank, admit }));
    let isHeld = true;
    return () => {
      if (!isHeld) return;
      isHeld = false;
      // Whoever has just finished gets to ask again before the place is given away.
      setImmediate(() => {
        const next = this.waiting.sort((a, b) => a.rank - b.rank).shift();
        if (next) next.admit();
        else this.free++;
      });
    };
  }
}
