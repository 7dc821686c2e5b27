import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';

/** The SHA-256, in hex, of a file or of its first `length` bytes. */
export function sha256Of(file: string, length?: number): Promise<string> {
  return hashOf(file, 'sha256', length);
}

export async function hashOf(file: string, algorithm: string, length = Infinity): Promise<string> {
  const hash = createHash(algorithm);
  for await (const chunk of createReadStream(file, { end: length - 1, highWaterMark: 1 << 20 })) {
    hash.update(chunk as Buffer);
  }
  return hash.digest('hex');
}

/** Short enough for a file's name, and long enough to tell the texts of one run apart. */
export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}
