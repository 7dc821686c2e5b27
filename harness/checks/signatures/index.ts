import type { Signature } from '../signature.ts';
import { clusterVersionHeldBack } from './cluster-version-held-back.ts';
import { missingConfstate } from './missing-confstate.ts';
import { silentPeerListener } from './silent-peer-listener.ts';
import { staleClusterVersionMetric } from './stale-cluster-version-metric.ts';
import { staleLearnerFlag } from './stale-learner-flag.ts';
import { v2EntryInWal } from './v2-entry-in-wal.ts';
import { v2RequestReplayed } from './v2-request-replayed.ts';
import { zombieMembers } from './zombie-members.ts';

/** Every one is watched in every run. */
export const SIGNATURES: Signature[] = [
  staleLearnerFlag,
  zombieMembers,
  silentPeerListener,
  staleClusterVersionMetric,
  clusterVersionHeldBack,
  v2RequestReplayed,
  v2EntryInWal,
  missingConfstate,
];
