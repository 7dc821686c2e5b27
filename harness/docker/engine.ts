import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect as dial } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ContainerRuntimeClient } from 'testcontainers';
import { unlessAborted } from '../util/async.ts';
import { codeOf, messageOf, ReproError } from '../util/errors.ts';

export type Engine = ContainerRuntimeClient;
export type Container = ReturnType<Engine['container']['getById']>;

const DIAL_MS = 2000;
const GREETING_MS = 20_000;

/** Connects to the engine in `DOCKER_HOST`, or else to a local one in a usual place. */
export async function connect(env: NodeJS.ProcessEnv, signal?: AbortSignal): Promise<Engine> {
  const address = env.DOCKER_HOST || usualAddress(env);
  if (!address) {
    throw new ReproError('No container engine was found. Start Docker, or set DOCKER_HOST.');
  }
  try {
    // Left to itself, testcontainers would quietly turn to another engine.
    await probeSocket(address);
    const { getContainerRuntimeClient } = await import('testcontainers');
    const deadline = AbortSignal.timeout(GREETING_MS);
    return await withDockerHost(address, () =>
      unlessAborted(unlessAborted(getContainerRuntimeClient(), deadline), signal),
    );
  } catch (error) {
    signal?.throwIfAborted();
    const advice =
      codeOf(error) === 'EACCES' ? 'Ask for access to that socket' : 'Start it, or set DOCKER_HOST';
    const cause = messageOf(error) || codeOf(error);
    throw new ReproError(
      `The container engine at ${address} does not answer (${cause ?? ''}). ${advice}.`,
    );
  }
}

/** The HTTP status with which the engine refused a call. */
export function statusOf(error: unknown): number | undefined {
  return error instanceof Error && 'statusCode' in error ? Number(error.statusCode) : undefined;
}

function usualAddress(env: NodeJS.ProcessEnv): string | undefined {
  const inRuntimeFolder = ['docker.sock', 'podman/podman.sock'];
  const atHome = ['.docker/run', '.docker/desktop', '.colima/default', '.orbstack/run', '.rd'];
  const { XDG_RUNTIME_DIR: runtimeFolder } = env;
  const socket = [
    '/var/run/docker.sock',
    ...(runtimeFolder ? inRuntimeFolder.map((it) => join(runtimeFolder, it)) : []),
    ...atHome.map((it) => join(env.HOME || homedir(), it, 'docker.sock')),
  ].find((it) => existsSync(it));
  return socket && `unix://${socket}`;
}

async function probeSocket(address: string): Promise<void> {
  if (!/^(unix|tcp|https?):\/\//.test(address))
    throw new Error('it is not a unix:// or tcp:// address');
  const { hostname, port, pathname } = new URL(address);
  const socket = hostname ? dial(Number(port), hostname) : dial(pathname);
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(DIAL_MS) });
  } finally {
    socket.destroy();
  }
}

/** testcontainers reads the address from this process's environment, when it first connects. */
async function withDockerHost<T>(address: string, work: () => Promise<T>): Promise<T> {
  const before = process.env.DOCKER_HOST;
  if (before === address) return work();
  process.env.DOCKER_HOST = address;
  try {
    return await work();
  } finally {
    if (before === undefined) delete process.env.DOCKER_HOST;
    else process.env.DOCKER_HOST = before;
  }
}
