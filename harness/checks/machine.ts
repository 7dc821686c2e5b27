import type { Failure } from '../model/failure.ts';
import type { Attempt } from '../model/record.ts';

/** How Go and Node word a limit or a fault of the machine. */
const FAULT =
  /no space left on device|disk quota exceeded|file too large|read-only file system|input\/output error|too many open files|file descriptor limit.* too low|cannot allocate memory|out of memory|failed to reserve page summary|failed to create new OS thread|pthread_create failed|cannot assign requested address|\bE(MFILE|NFILE|NOMEM|NOSPC|FBIG|ADDRNOTAVAIL)\b/i;

/** What the machine did to an attempt that failed, if anything: then etcd is not to blame. */
export function machineFault({ logs }: Attempt, failures: Failure[]): string | undefined {
  const failure = failures.find((it) => FAULT.test(it.text));
  if (failure)
    return `the machine failed ${failure.member ?? 'a step'}: ${failure.message ?? failure.text}`;
  for (const [member, lines] of failures.length > 0 ? Object.entries(logs) : []) {
    const words = lines.map((it) => FAULT.exec(it)?.[0]).find(Boolean);
    if (words)
      return `the machine failed ${member}, which logged "${words}" (${failures[0]?.text ?? ''})`;
  }
  return undefined;
}
