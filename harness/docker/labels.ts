import { readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { codeOf } from '../model/errors.ts';
import type { Engine } from './engine.ts';

const [MACHINE, PID, GROUP] = ['etcd-repro.machine', 'etcd-repro.pid', 'etcd-repro.group'];

/** Where a process id means something: several machines or CI jobs may share one engine. */
function machine(): string {
  const pidNamespace = process.platform === 'linux' ? readlinkSync('/proc/self/ns/pid') : '';
  return `${hostname()} ${pidNamespace}`.trim();
}

/** Marks a container or network as this process's, and as part of a group that goes together. */
export function labelsFor(group: string): Record<string, string> {
  return { [MACHINE]: machine(), [PID]: String(process.pid), [GROUP]: group };
}

export function removeGroup(engine: Engine, group: string): Promise<void> {
  return removeWhere(engine, `${GROUP}=${group}`, () => true);
}

/** Removes what runs on this machine left when they were killed, and nothing else. */
export function sweep(engine: Engine): Promise<void> {
  return removeWhere(engine, `${MACHINE}=${machine()}`, (labels) => hasEnded(Number(labels[PID])));
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

async function removeWhere(
  { container: { dockerode } }: Engine,
  label: string,
  chosen: (labels: Record<string, string>) => boolean,
): Promise<void> {
  const filters = { label: [label] };
  // Another run may be sweeping too, and what cannot go now goes in the next sweep.
  const containers = await dockerode.listContainers({ all: true, filters });
  await Promise.allSettled(
    containers
      .filter((it) => chosen(it.Labels))
      .map((it) => dockerode.getContainer(it.Id).remove({ force: true, v: true })),
  );
  const networks = await dockerode.listNetworks({ filters });
  await Promise.allSettled(
    networks
      .filter((it) => chosen(it.Labels ?? {}))
      .map((it) => dockerode.getNetwork(it.Id).remove()),
  );
}
