import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { at, codeOf, messageOf, ReproError } from './errors.ts';
import { foreignFormat } from './formats.ts';
import { describeSize } from './wording.ts';

/** How much of a file is looked at to tell what it is. */
export const HEAD_BYTES = 4096;

type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file',
  ENOTDIR: 'no such file',
  EISDIR: 'is a folder, not a file',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  ELOOP: 'is a loop of symbolic links',
};

/** Words a system error about a user's file. */
export function unreadable(file: string, error: unknown): ReproError {
  if (error instanceof ReproError) return error;
  const cause = CAUSES[codeOf(error) ?? ''] ?? `cannot be read: ${messageOf(error)}`;
  return new ReproError(at({ file }, cause));
}

/** Reads a file or a pipe however an editor saved it. Lines end in `\n`, and there is no BOM. */
export async function readText(file: string, limitBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunksOf(file)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limitBytes) break;
  }
  const bytes = Buffer.concat(chunks);
  const encoding = textEncoding(file, bytes);
  if (size > limitBytes) {
    throw new ReproError(at({ file }, `is larger than the limit of ${describeSize(limitBytes)}`));
  }
  const isLatin1 = encoding === 'utf-8' && !isUtf8(bytes);
  const text = isLatin1 ? decodeMixed(bytes) : new TextDecoder(encoding).decode(bytes);
  if (text.includes('\0')) throw new ReproError(at({ file }, 'is not text: it has a zero byte'));
  return withoutFence(text.replace(/^\uFEFF+/, '').replace(/\r{1,2}\n|\r/g, '\n'));
}

/** Text copied from an issue or a chat may bring its code fence along. Lines keep their numbers. */
function withoutFence(text: string): string {
  const isFenced = text.trimStart().startsWith('```') && text.trimEnd().endsWith('\n```');
  return isFenced ? text.trimEnd().slice(0, -3).replace(/```.*/, '') : text;
}

/** A file that two editors saved may be UTF-8 on one line and Latin-1 on the next. */
function decodeMixed(bytes: Buffer): string {
  return bytes
    .toString('latin1')
    .split('\n')
    .map((line) => {
      const lineBytes = Buffer.from(line, 'latin1');
      return isUtf8(lineBytes) ? lineBytes.toString() : line;
    })
    .join('\n');
}

/** Reads text of any size, some lines at a time. A line is cut off after `longest` characters. */
export async function* readLines(file: string, longest: number): AsyncGenerator<string[]> {
  let decoder: TextDecoder | undefined;
  let unfinished = '';
  const cut = (line: string) => line.slice(0, longest);
  for await (const chunk of chunksOf(file)) {
    decoder ??= new TextDecoder(textEncoding(file, chunk));
    // A carriage return at the chunk's end waits to see whether a line feed follows.
    const lines = (unfinished + decoder.decode(chunk, { stream: true })).split(
      /\r{0,2}\n|\r(?!\r?$)/,
    );
    unfinished = cut(lines.pop() ?? '');
    yield lines.map(cut);
  }
  if (unfinished) yield [unfinished.trimEnd()];
}

/** A file's bytes in order. The first chunk is long enough to tell the file's kind by. */
async function* chunksOf(file: string): AsyncGenerator<Buffer> {
  // A parent process may give us a socket as standard input, and a socket cannot be opened by name.
  const stream = file === '/dev/stdin' ? process.stdin : createReadStream(file);
  let head: Buffer | undefined = Buffer.alloc(0);
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      if (!head) yield chunk;
      else if ((head = Buffer.concat([head, chunk])).length >= HEAD_BYTES) {
        yield head;
        head = undefined;
      }
    }
  } catch (error) {
    throw unreadable(file, error);
  }
  if (head?.length) yield head;
}

/** The encoding of a file that begins with these bytes. Throws if it is not text. */
function textEncoding(file: string, bytes: Buffer): Encoding {
  const head = bytes.subarray(0, HEAD_BYTES);
  const format = foreignFormat(head);
  if (format) throw new ReproError(at({ file }, `is ${format}`));
  const encoding = guessEncoding(head);
  if (!encoding) throw new ReproError(at({ file }, 'is binary, not text'));
  return encoding;
}

/** Nothing, for bytes that are not text. */
export function guessEncoding(head: Buffer): Encoding | undefined {
  const encoding = likeliestEncoding(head);
  // eslint-disable-next-line no-control-regex -- binary files have many, and a log may have a few
  const controls = new TextDecoder(encoding).decode(head).match(/[\0-\x06\x0e-\x19]/g) ?? [];
  return controls.length > head.length / 100 ? undefined : encoding;
}

function likeliestEncoding(head: Buffer): Encoding {
  const mark = head.toString('hex', 0, 2);
  if (mark === 'fffe') return 'utf-16le';
  if (mark === 'feff') return 'utf-16be';
  if (!head.includes(0)) return 'utf-8';
  // With no mark, UTF-16 shows by the zero in one half of each ASCII character.
  const zerosAt = (parity: number) => head.filter((it, i) => it === 0 && i % 2 === parity).length;
  if (zerosAt(1) > head.length / 4) return 'utf-16le';
  if (zerosAt(0) > head.length / 4) return 'utf-16be';
  return 'utf-8';
}
