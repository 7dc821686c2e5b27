import { spawn } from 'node:child_process';
import { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import { endpointOf, type Engine } from './engine.ts';
import { groupFilter } from './labels.ts';

// This module lies two folders below the package root in the source, in dist/ and in the bundle.
const REMOVER = fileURLToPath(new URL('../../libexec/remove-containers.js', import.meta.url));

/**
 * Has a group's containers removed when this process ends, even by SIGKILL: they are the engine's
 * children, not ours. Returns the function that cancels this.
 */
export function removeWhenWeDie(engine: Engine, group: string): () => void {
  const command = [
    process.execPath,
    REMOVER,
    JSON.stringify(endpointOf(engine)),
    groupFilter(group),
  ];
  // The shell waits for a line. If the pipe closes first, we have died.
  const child = spawn('/bin/sh', ['-c', 'read -r line || exec "$@"', 'watchdog', ...command], {
    detached: true,
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.on('error', () => undefined).unref();
  child.stdin.on('error', () => undefined);
  if (child.stdin instanceof Socket) child.stdin.unref();
  return () => void child.stdin.end('\n');
}
