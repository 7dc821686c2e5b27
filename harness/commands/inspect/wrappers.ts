// Finds etcd's own line inside whatever has collected it. It knows etcd's formats, and no collector's.
import { stripVTControlCharacters } from 'node:util';

/** etcd's text, JSON and console formats. */
export const LINE_FORMAT =
  /\d [CEWNIDT] \| [\w/.-]+: |"caller": ?"[\w/@.-]+\.go:\d+"|\t[\w/@.-]+\.go:\d+\t|^raft20\d\d\//;

/** The same, as they look inside a quoted string. */
const QUOTED_FORMAT = /\\"caller\\+"|\d [CEWNIDT] \| |\\t[\w/@.-]+\.go:\d+\\|"raft20\d\d\//;

/** A string in JSON or logfmt. The line may be cut anywhere, so it cannot go to a parser. */
const STRING = /"((?:[^"\\]|\\.)*)"?/g;

/** A value with no more lines than this may be one record that was pretty-printed. */
const LONGEST_RECORD = 300;

export function unwrap(line: string): string {
  const at = line.search(QUOTED_FORMAT);
  if (at >= 0 && line.lastIndexOf('"', at + 1) >= 0) {
    for (const [, quoted = ''] of line.matchAll(STRING)) {
      const inner = quoted.replace(/\\(u[0-9a-f]{4}|.)/g, unescape).trimEnd();
      if (LINE_FORMAT.test(inner) || QUOTED_FORMAT.test(inner)) return unwrap(inner);
    }
  }
  return line.includes('\u001b') ? stripVTControlCharacters(line) : line;
}

function unescape(_: string, escape: string): string {
  if (escape.length > 1) return String.fromCharCode(parseInt(escape.slice(1), 16));
  return { n: '\n', r: '\r', t: '\t' }[escape] ?? escape;
}

/** Puts each pretty-printed JSON object on one line again, which keeps the number of its first. */
export class Joiner {
  private open?: { number: number; end: string; lines: string[] };

  constructor(private readonly onLine: (number: number, text: string) => void) {}

  add(number: number, text: string): void {
    const { open } = this;
    if (!open) {
      const isStart = text.endsWith('{') && text.trim() === '{';
      if (isStart) this.open = { number, end: text.replace('{', '}'), lines: [text] };
      else this.onLine(number, text);
      return;
    }
    open.lines.push(text);
    if (text.startsWith(open.end)) {
      this.open = undefined;
      this.onLine(
        open.number,
        open.lines.map((it) => it.trim().replace(/^("[^"]*") ?: /, '$1:')).join(''),
      );
    } else if (open.lines.length > LONGEST_RECORD) this.end();
  }

  /** What is still open was no record: perhaps it holds many. */
  end(): void {
    for (let open = this.open; open; open = this.open) {
      this.open = undefined;
      for (const [index, text] of open.lines.entries())
        if (index > 0) this.add(open.number + index, text);
    }
  }
}
