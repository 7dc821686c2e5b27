// What a release does with a setting, and what it calls it.
import type { Version } from '../../../model/version.ts';
import { FLAG_RANGES, takesFlag } from '../../../model/version-table.ts';
import type { Setting } from './config.ts';

/** Spellings of one setting, besides those that differ only by `experimental-`. */
const SYNONYMS = [
  ['ca-file', 'trusted-ca-file'],
  ['peer-ca-file', 'peer-trusted-ca-file'],
  ['log-output', 'log-outputs'],
  ['experimental-initial-corrupt-check', 'feature-gates=InitialCorruptCheck'],
  ['experimental-compact-hash-check-enabled', 'feature-gates=CompactHashCheck'],
  ['experimental-enable-lease-checkpoint', 'feature-gates=LeaseCheckpoint'],
  ['experimental-enable-lease-checkpoint-persist', 'feature-gates=LeaseCheckpointPersist'],
  ['experimental-stop-grpc-service-on-defrag', 'feature-gates=StopGRPCServiceOnDefrag'],
  ['experimental-txn-mode-write-with-shared-buffer', 'feature-gates=TxnModeWriteWithSharedBuffer'],
];

export const GATES = 'feature-gates';

/** Each gate has a history of its own, so it counts as a setting of its own. */
export function oneGateEach(settings: Setting[]): Setting[] {
  return settings.flatMap((it) =>
    it.name === GATES
      ? it.value.split(',').flatMap((gate) => (gate.trim() ? { ...it, value: gate.trim() } : []))
      : it,
  );
}

/** What tells one setting from another: its name, and for a gate the gate's too. */
export function identityOf({ name, value }: Pick<Setting, 'name' | 'value'>): string {
  return name === GATES ? `${name}=${value.replace(/=.*/s, '')}` : name;
}

/** What a release does with a setting. */
export function reception(setting: Setting, version: Version): 'taken' | 'dropped' | 'fatal' {
  const { name, value, form } = setting;
  if (!takesFlag(version, name)) return form === 'flag' ? 'fatal' : 'dropped';
  if (takesFlag(version, `${name}=${value.replace(/=.*/s, '')}`)) return 'taken';
  // Of a YAML file's values, etcd checks only the gates against a list.
  return form === 'key' && name !== GATES ? 'dropped' : 'fatal';
}

/** The same setting as this release spells it, if it has it under another name. */
export function respell(setting: Setting, version: Version): Setting | undefined {
  const identity = identityOf(setting);
  const twins = [`experimental-${identity}`, identity.replace(/^experimental-/, '')];
  const spellings =
    SYNONYMS.find((it) => it.includes(identity)) ?? twins.filter((it) => FLAG_RANGES.has(it));
  const bareValue = setting.name === GATES ? setting.value.replace(/^[^=]*=/, '') : setting.value;
  return spellings
    .map((spelling) => {
      const [name = '', gate] = spelling.split('=');
      return { ...setting, name, value: gate ? `${gate}=${bareValue}` : bareValue };
    })
    .find((it) => reception(it, version) === 'taken');
}
