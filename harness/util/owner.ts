import { createHash } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { codeOf } from './errors.ts';

/** A process id means something only on its own host, and in its own namespace there. */
function pidScope(): string {
  const hash = createHash('sha256').update(hostname());
  try {
    hash.update(readlinkSync('/proc/self/ns/pid'));
  } catch {
    // Only Linux has namespaces.
  }
  return hash.digest('hex').slice(0, 8);
}

const SCOPE = pidScope();

/** Marks what this process makes, so that a later run can tell whether its maker is gone. */
export const OWNER = `${SCOPE}-${process.pid}`;

export function isOrphaned(owner: string): boolean {
  const [scope, pid] = owner.split('-');
  if (scope !== SCOPE) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}
