import { DEFAULT_CLUSTER, DEFAULT_UPGRADE } from '../../matrix/settings.ts';
import { changedFrom, toYaml, writtenItem } from '../../matrix/write.ts';
import type { Bootstrap, Expectation, UpgradeSettings } from '../../model/settings.ts';
import type { Version } from '../../model/version.ts';

export type MaintenanceStep = 'snapshot' | 'restart-each';

/** The time that a cluster spends on one version. */
export interface Stage {
  version: Version;
  /** How it gets there. That of the first stage is not used. */
  upgrade: UpgradeSettings;
  /** What is done once it is there. */
  maintenance: MaintenanceStep[];
}

/** One ordinary way to build a cluster and take it along a path. */
export interface Procedure {
  size: number;
  bootstrap: Bootstrap;
  /** As in a busy cluster, whose members take snapshots all the time. */
  busy: boolean;
  stages: Stage[];
}

export interface Heading {
  title?: string;
  name: string;
  description?: string;
  expect?: Expectation;
}

export function writtenCase({ size, bootstrap, busy, stages }: Procedure): {
  cluster?: object;
  path: unknown[];
} {
  const flags: Record<string, string> = busy ? { 'snapshot-count': '5' } : {};
  return {
    cluster: changedFrom(DEFAULT_CLUSTER, { ...DEFAULT_CLUSTER, size, bootstrap, flags }),
    path: stages.flatMap(({ version, upgrade, maintenance }, index) => [
      writtenItem({
        do: 'hop',
        to: version,
        flags: {},
        ...(index === 0 ? DEFAULT_UPGRADE : upgrade),
      }),
      ...maintenance,
    ]),
  };
}

export function matrixFor(procedure: Procedure, { title, expect, ...heading }: Heading): string {
  return toYaml({ schema: 1, title, cases: [{ ...heading, ...writtenCase(procedure), expect }] });
}

export function withStage(procedure: Procedure, index: number, changes: Partial<Stage>): Procedure {
  return {
    ...procedure,
    stages: procedure.stages.map((it, at) => (at === index ? { ...it, ...changes } : it)),
  };
}
