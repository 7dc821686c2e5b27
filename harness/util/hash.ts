import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';

/** The SHA-256, in hex, of a file or of its first `length` bytes. */
export async function sha256Of(file: string, length = Infinity): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file, { end: length - 1, highWaterMark: 1 << 20 })) {
    hash.update(chunk as Buffer);
  }
  return hash.digest('hex');
}
