import { spawn } from 'node:child_process';
import { Socket } from 'node:net';
import type { Engine } from '../../docker/engine.ts';
import { groupFilter } from '../../docker/labels.ts';

// It stands alone, since it runs when this process, and any loader of TypeScript in it, is gone.
const REMOVE_CONTAINERS = `
const [engine, filters] = process.argv.slice(1);
const call = (method, path, then = (it) => it.resume()) =>
  require('node:http').request({ ...JSON.parse(engine), method, path }, then).end();
call('GET', '/containers/json?all=1&filters=' + encodeURIComponent(filters), async (list) => {
  for (const { Id } of await require('node:stream/consumers').json(list))
    call('DELETE', '/containers/' + Id + '?force=1&v=1');
});`;

/**
 * Has a group's containers removed when this process ends, even by SIGKILL: they are the engine's
 * children, not ours. Returns the function that calls this off.
 */
export function removeWhenWeDie(engine: Engine, group: string): () => void {
  const { socketPath, host, port } = engine.container.dockerode.modem as unknown as Record<
    string,
    unknown
  >;
  const args = [
    JSON.stringify({ socketPath, host, port }),
    JSON.stringify({ label: [groupFilter(group)] }),
  ];
  // The shell waits for a line. If the pipe closes first, we have died.
  const script = [
    '-c',
    'read -r line || exec "$@"',
    'watchdog',
    process.execPath,
    '-e',
    REMOVE_CONTAINERS,
  ];
  const child = spawn('/bin/sh', [...script, ...args], {
    detached: true,
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.on('error', () => undefined).unref();
  child.stdin.on('error', () => undefined);
  if (child.stdin instanceof Socket) child.stdin.unref();
  return () => void child.stdin.end('\n');
}
