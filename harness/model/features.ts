import { atLeast, type Version } from './version.ts';

/** The first release with each feature that the harness depends on. */
export const FIRST_WITH = {
  moveLeader: '3.3.0',
  hashKv: '3.3.0',
  learners: '3.4.0',
  learnerBackup: '3.4.28',
  etcdutl: '3.5.0',
  /** A new term makes the leader decide the cluster version at once, not within 4 s. */
  versionCheckOnNewTerm: '3.5.0',
  /** 3.5 has the call too, but never answers it. */
  downgrade: '3.6.0',
} as const;

export type Feature = keyof typeof FIRST_WITH;

export function has(version: Version, feature: Feature): boolean {
  return atLeast(version, FIRST_WITH[feature]);
}
