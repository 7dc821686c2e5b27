import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { Program } from '../model/binary.ts';
import { ReproError } from '../model/errors.ts';
import { type Identity, readIdentity, TOOL_ENV, versionArgs } from '../model/identity.ts';
import type { Surroundings } from './source.ts';
import { complaintIn, runTool } from './tools.ts';

export async function sha256Of(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file, { highWaterMark: 1 << 20 })) {
    hash.update(chunk as Buffer);
  }
  return hash.digest('hex');
}

/** Asks a program what it is. The error's message goes on from the file's name. */
export async function identify(
  file: string,
  program: Program,
  { signal, patience }: Surroundings,
): Promise<Identity> {
  const args = versionArgs(program);
  const asked = `\`${args.join(' ')}\``;
  const result = await runTool(file, args, { env: TOOL_ENV, signal, timeout: patience });
  if (result.timedOut) {
    throw new ReproError(`hangs: it did not answer ${asked} within ${patience / 1000} s`);
  }
  if (result.startError === 'EACCES') throw new ReproError('is not executable');
  if (result.startError) throw new ReproError(`cannot be run here (${result.startError})`);
  const identity = result.ok ? readIdentity(program, result.output) : undefined;
  if (identity) return identity;
  throw new ReproError(
    `is not a working ${program}: asked for ${asked}, ${complaintIn(result.output)}`,
  );
}
