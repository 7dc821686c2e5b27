import { isFatal } from '../../etcd/log-lines.ts';
import type { LogLine } from '../../model/evidence.ts';

/** Of each message in one start, this many of the first lines are kept, and as many of the last. */
const AT_EACH_END = 50;
const MOST_MESSAGES = 400;
/** Past this, the oldest starts are forgotten: a crash loop has thousands, all alike. */
const MOST_EARLIER_LINES = 10_000;

const MESSAGE = /"msg": ?"([^"]{0,80})|(?: \| |\]: |\.go:\d+\t)([^"{]{1,80})/;

/** One member's log in bounded memory. It knows no signature, so a new one needs no change here. */
export class BoundedLog {
  hasForgottenStarts = false;
  private readonly earlier: LogLine[][] = [];
  private earlierLines = 0;
  private byMessage = new Map<string, LogLine[]>();

  /** In a file with the newest line first, a start's first line is the last to be read. */
  constructor(private readonly isReversed = false) {}

  add(line: LogLine, beginsStart: boolean): void {
    if (beginsStart && !this.isReversed) this.endStart();
    this.keep(line);
    if (beginsStart && this.isReversed) this.endStart();
  }

  /** Oldest first. */
  starts(): LogLine[][] {
    const all = [...this.earlier, this.current()];
    return this.isReversed ? all.reverse() : all;
  }

  private keep(line: LogLine): void {
    const message = messageOf(line.text);
    // However varied a log is, a fatal line must not be lost among the rest.
    const overflow = this.byMessage.size >= MOST_MESSAGES && !this.byMessage.has(message);
    const key = overflow ? String(isFatal(line.text)) : message;
    const lines = this.byMessage.get(key) ?? [];
    this.byMessage.set(key, lines);
    if (lines.length === 2 * AT_EACH_END) lines.splice(AT_EACH_END, 1);
    // A copy, since a slice of a string keeps the whole chunk that it was cut from in memory.
    lines.push({ ...line, text: Buffer.from(line.text).toString() });
  }

  private endStart(): void {
    const lines = this.current();
    if (lines.length > 0) this.earlier.push(lines);
    this.earlierLines += lines.length;
    this.byMessage = new Map();
    while (this.earlierLines > MOST_EARLIER_LINES && this.earlier.length > 1) {
      this.earlierLines -= this.earlier[this.isReversed ? 'pop' : 'shift']()?.length ?? 0;
      this.hasForgottenStarts = true;
    }
  }

  private current(): LogLine[] {
    return [...this.byMessage.values()].flat().sort((a, b) => a.number - b.number);
  }
}

/** What a line says, without the times, ids and counts that differ each time it is said. */
function messageOf(text: string): string {
  const [, json, plain] = MESSAGE.exec(text) ?? [];
  return (json ?? plain ?? text.slice(0, 80)).replace(/[a-f]*\d[\da-f]*/g, '').slice(0, 48);
}
