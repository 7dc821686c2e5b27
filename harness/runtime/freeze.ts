// Linux hands SIGSTOP to one thread, and the others go on until that one gets a core.
import { readdirSync, readFileSync } from 'node:fs';
import pRetry from 'p-retry';
import { ReproError } from '../util/errors.ts';

/** About half a minute, since a thread that waits for the disk stops only afterwards. */
const POLLING = { retries: 1500, minTimeout: 1, maxTimeout: 20 };

/** The states of a thread that is stopped, stopped by a debugger, or has ended. */
const STILL = ['T', 't', 'Z', 'X'];

/** Waits until a process group that was sent SIGSTOP stands still, or until that is called off. */
export async function awaitFreeze(group: number, isCalledOff: () => boolean): Promise<void> {
  // macOS stops a process as the signal is sent.
  if (process.platform !== 'linux') return;
  const processes = statsIn('/proc').filter((it) => it.group === group);
  await pRetry(() => {
    const threads = processes.flatMap(({ id }) => statsIn(`/proc/${id}/task`));
    if (!isCalledOff() && !threads.every(({ state }) => STILL.includes(state)))
      throw new ReproError(`process ${group} did not stop on SIGSTOP`);
  }, POLLING);
}

/** What Linux says of each process or thread in a folder of /proc. */
function statsIn(folder: string): { id: string; state: string; group: number }[] {
  const ids = unlessGone(() => readdirSync(folder)).filter((it) => /^\d+$/.test(it));
  return ids.flatMap((id) =>
    unlessGone(() => {
      const stat = readFileSync(`${folder}/${id}/stat`, 'utf8');
      // The program's name comes first, in brackets, and may have any character in it.
      const [state = '', , group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      return [{ id, state, group: Number(group) }];
    }),
  );
}

function unlessGone<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    // It has just ended, or belongs to another user and is hidden.
    return [];
  }
}
