import type { Secret } from './secrets.ts';

/** A shorter secret is masked only as a word of its own, or it would be found in every line. */
const SHORTEST_INSIDE_WORDS = 6;

/** A line that grows past this is passed on in parts. */
const LONGEST_HELD = 16_000;

interface Occurrence {
  start: number;
  end: number;
  mask: string;
}

/** Masks secrets in one stream of output, however the stream is cut into chunks. */
export class Masker {
  private held = '';

  /** No secret may have a line break in it. */
  constructor(private readonly secrets: () => Secret[]) {}

  /** Returns what is safe to show. An unfinished line is held back, since it may end in half a secret. */
  write(chunk: string): string {
    this.held += chunk;
    const lineEnd = this.held.lastIndexOf('\n') + 1;
    if (this.held.length - lineEnd <= LONGEST_HELD) return this.release(lineEnd);
    const longest = Math.max(0, ...this.secrets().map((it) => it.text.length));
    return this.release(Math.max(lineEnd, this.held.length - longest));
  }

  end(): string {
    return this.release(this.held.length);
  }

  /** Releases so many characters, and the rest of any secret that begins among them. */
  private release(length: number): string {
    if (length === 0) return '';
    const { held } = this;
    const found = this.secrets()
      .filter((it) => it.text !== '')
      .flatMap((it) => occurrencesOf(it, held))
      .sort((a, b) => a.start - b.start || b.end - a.end);
    let [shown, position] = ['', 0];
    for (const { start, end, mask } of found) {
      if (start >= Math.max(length, position)) break;
      if (start >= position) shown += held.slice(position, start) + mask;
      position = Math.max(position, end);
    }
    this.held = held.slice(Math.max(length, position));
    return shown + held.slice(position, Math.max(length, position));
  }
}

function occurrencesOf({ text, mask }: Secret, output: string): Occurrence[] {
  const found: Occurrence[] = [];
  for (let start = output.indexOf(text); start >= 0; start = output.indexOf(text, start + 1)) {
    const end = start + text.length;
    const isInWord = /[\p{L}\d]/u.test(output.charAt(start - 1) + output.charAt(end));
    if (text.length >= SHORTEST_INSIDE_WORDS || !isInWord) found.push({ start, end, mask });
  }
  return found;
}
