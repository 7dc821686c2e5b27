import { atLeast, minorOf, type Version } from './version.ts';

/** The first release with each feature that the harness depends on. */
export const FIRST_WITH = {
  v2Api: '3.0.0',
  leaseTimeToLive: '3.1.0',
  moveLeader: '3.3.0',
  hashKv: '3.3.0',
  learners: '3.4.0',
  jsonLogs: '3.4.0',
  learnerBackup: '3.4.28',
  etcdutl: '3.5.0',
  jsonLogsByDefault: '3.5.0',
  authStatus: '3.5.0',
  /** A new term makes the leader decide the cluster version at once, not within 4 s. */
  versionCheckOnNewTerm: '3.5.0',
  /** 3.5 has the call too, but never answers it. */
  downgrade: '3.6.0',
} as const;

export type Feature = keyof typeof FIRST_WITH;

/** The first release without a feature that earlier ones had. */
const GONE_IN: Partial<Record<Feature, Version>> = { v2Api: '3.6.0' };

export function has(version: Version, feature: Feature): boolean {
  const end = GONE_IN[feature];
  return atLeast(version, FIRST_WITH[feature]) && !(end && atLeast(version, end));
}

/** The series that have a feature, for a reader: `3.4 or later`. */
export function versionsWith(feature: Feature): string {
  const end = GONE_IN[feature];
  return end ? `older than ${minorOf(end)}` : `${minorOf(FIRST_WITH[feature])} or later`;
}
