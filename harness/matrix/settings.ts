import { applyFlagChanges, type ClusterSettings, type UpgradeSettings } from '../model/settings.ts';
import type { Field } from './field.ts';
import { WrittenCluster, WrittenUpgrade } from './schema.ts';

export const DEFAULT_CLUSTER: ClusterSettings = {
  size: 3,
  bootstrap: 'static',
  timing: 'fast',
  flags: {},
  peerUrls: { listen: 1, advertise: 1 },
  tls: false,
  traffic: false,
  members: {},
};

export const DEFAULT_UPGRADE: UpgradeSettings = {
  strategy: 'in-place',
  order: 'oldest-first',
  leader: 'last',
  joinAs: 'learner',
  surge: true,
};

function section(parent: Field, key: string): Field {
  const field = parent.child(key);
  return field.holding(field.value ?? {});
}

export function readUpgrade(matrix: Field, written: Field): UpgradeSettings {
  return {
    ...DEFAULT_UPGRADE,
    ...section(matrix, 'upgrade').parse(WrittenUpgrade),
    ...section(written, 'upgrade').parse(WrittenUpgrade),
  };
}

export function readCluster(matrix: Field, written: Field): ClusterSettings {
  const shared = section(matrix, 'cluster').parse(WrittenCluster);
  const own = section(written, 'cluster').parse(WrittenCluster);
  const peerUrls = { advertise: 1, ...shared.peerUrls, ...own.peerUrls };
  const cluster: ClusterSettings = {
    ...DEFAULT_CLUSTER,
    ...shared,
    ...own,
    flags: applyFlagChanges({}, { ...shared.flags, ...own.flags }),
    peerUrls: { listen: peerUrls.advertise, ...peerUrls },
  };

  const fieldOf = (key: keyof WrittenCluster): Field =>
    (key in own ? written : matrix).child('cluster').child(key);
  if (cluster.peerUrls.advertise > cluster.peerUrls.listen) {
    fieldOf('peerUrls').refuse('cannot advertise more than it listens on');
  }
  for (const [name, { late }] of Object.entries(cluster.members)) {
    const field = fieldOf('members').child(name);
    if (Number(name.slice(1)) > cluster.size) field.refuse(`the size is only ${cluster.size}`);
    if (late && cluster.bootstrap !== 'static') field.refuse('`late` needs `bootstrap: static`');
  }
  return cluster;
}
