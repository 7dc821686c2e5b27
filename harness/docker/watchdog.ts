import { spawn } from 'node:child_process';
import { Socket } from 'node:net';
import { packageFile } from '../util/package-file.ts';
import { endpointOf, type Engine } from './engine.ts';
import { groupFilter } from './labels.ts';

/**
 * Has a group's containers removed when this process ends, even by SIGKILL: they are the engine's
 * children, not ours. Returns the function that cancels this.
 */
export function removeWhenWeDie(engine: Engine, group: string): () => void {
  const remover = packageFile('libexec/remove-containers.js');
  const endpoint = JSON.stringify(endpointOf(engine));
  const command = [process.execPath, remover, endpoint, groupFilter(group)];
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
