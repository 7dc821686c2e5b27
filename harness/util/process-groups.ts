import { spawn } from 'node:child_process';
import type { Writable } from 'node:stream';

// Each line is the whole list of process groups. When the pipe closes, the last list is killed.
const SCRIPT =
  'while read -r line; do live=$line; done; for id in $live; do kill -s KILL -- "-$id"; done';

const live = new Set<number>();
let reaper: Writable | undefined;

/** A whole group, since a program may be a script around etcd, or a Go with its compilers. */
export function signalGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch {
    // It has just ended.
  }
}

/**
 * Has a process group killed when this process ends, even by SIGKILL, which no exit hook survives.
 * Returns the function that calls this off.
 */
export function killWhenWeDie(group: number): () => void {
  live.add(group);
  tellReaper();
  return () => {
    live.delete(group);
    tellReaper();
  };
}

function tellReaper(): void {
  if (!reaper) {
    // Not execa: this child must outlive us, and nothing of it may keep the event loop alive.
    const child = spawn('/bin/sh', ['-c', SCRIPT], {
      detached: true,
      env: {},
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    child.on('error', () => undefined).unref();
    reaper = child.stdin.on('error', () => undefined);
  }
  reaper.write(`${[...live].join(' ')}\n`);
}
