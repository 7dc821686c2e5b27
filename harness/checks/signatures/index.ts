import type { Signature } from '../signature.ts';
import { clusterVersionHeldBack } from './cluster-version-held-back.ts';
import { silentPeerListener } from './silent-peer-listener.ts';
import { staleClusterVersionMetric } from './stale-cluster-version-metric.ts';
import { staleLearnerFlag } from './stale-learner-flag.ts';
import { zombieMembers } from './zombie-members.ts';

/** Every one is watched in every run. */
export const SIGNATURES: Signature[] = [
  staleLearnerFlag,
  zombieMembers,
  silentPeerListener,
  staleClusterVersionMetric,
  clusterVersionHeldBack,
];
