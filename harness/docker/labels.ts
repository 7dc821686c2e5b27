import { isOrphaned, OWNER } from '../util/owner.ts';
import type { Engine } from './engine.ts';

const OWNER_LABEL = 'etcd-repro.owner';
const GROUP_LABEL = 'etcd-repro.group';

/** Marks a container or network as this process's, and as part of a group that goes together. */
export function labelsFor(group: string): Record<string, string> {
  return { [OWNER_LABEL]: OWNER, [GROUP_LABEL]: group };
}

export const groupFilter = (group: string): string => `${GROUP_LABEL}=${group}`;

export function removeGroup(engine: Engine, group: string): Promise<void> {
  return removeWhere(engine, groupFilter(group), () => true);
}

/** Removes what runs on this machine left when they were killed, and nothing else. */
export function sweep(engine: Engine): Promise<void> {
  return removeWhere(engine, OWNER_LABEL, (labels) => isOrphaned(labels[OWNER_LABEL] ?? ''));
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
