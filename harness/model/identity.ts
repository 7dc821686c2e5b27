import type { Program } from './binary.ts';
import { minorOf, type Version } from './version.ts';

/** What a program says of itself. */
export interface Identity {
  /** Free text: a patched build may say `3.5.21-fix` or `3.2.5+git`. */
  version: string;
  gitSha?: string;
}

/** All the environment that old releases need: etcdctl before 3.4, and etcd on Arm before 3.5. */
export const TOOL_ENV = { ETCDCTL_API: '3', ETCD_UNSUPPORTED_ARCH: 'arm64' };

export function versionArgs(program: Program): string[] {
  return program === 'etcdctl' || program === 'etcdutl' ? ['version'] : ['--version'];
}

export function readIdentity(program: Program, output: string): Identity | undefined {
  const version = new RegExp(`^(?:${program} version:|Kubernetes) v?(\\d+\\.\\d+\\S*)`, 'im').exec(
    output,
  )?.[1];
  const gitSha = /^Git SHA: ([0-9a-f]{7,}\S*)/m.exec(output)?.[1];
  return version === undefined ? undefined : { version, ...(gitSha && { gitSha }) };
}

/** A build may stand in for any release of its own minor version, whose flags and calls it shares. */
export function canStandIn(identity: Identity, version: Version): boolean {
  return minorOf(identity.version) === minorOf(version);
}

export function standInCaveat(identity: Identity, version: Version): string | undefined {
  return identity.version === version
    ? undefined
    : `It stands in for ${version}, but calls itself ${identity.version}.`;
}
