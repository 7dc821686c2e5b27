import { promisify } from 'node:util';
import { gzip } from 'node:zlib';

/** Gzipped JSON in base64, which holds nothing that HTML could take for markup. */
export async function pack(value: unknown): Promise<string> {
  const bytes = await promisify(gzip)(JSON.stringify(value));
  return bytes.toString('base64');
}
