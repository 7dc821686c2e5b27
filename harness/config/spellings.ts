// What a release does with a setting, and what it calls it.
import type { Version } from '../model/version.ts';
import { FLAG_RANGES, GATE_OF_FLAG, isIn, takesFlag } from '../model/version-table.ts';
import type { Setting } from './config.ts';

/** Names of one setting, besides those that differ only by `experimental-`. */
const SYNONYMS = [
  ['ca-file', 'trusted-ca-file'],
  ['peer-ca-file', 'peer-trusted-ca-file'],
  ['log-output', 'log-outputs'],
  ...Object.entries(GATE_OF_FLAG).map(([flag, gate]) => [flag, `feature-gates=${gate}`]),
];

const TLS_KEYS = `ca-file cert-file key-file client-cert-file client-key-file client-cert-auth
  trusted-ca-file auto-tls`.split(/\s+/);

/** The flags whose key in etcd's YAML file is spelt differently. A dot leads into a section. */
export const YAML_KEYS = new Map<string, string>([
  ...TLS_KEYS.map((it) => [it, `client-transport-security.${it}`] as const),
  ...TLS_KEYS.map((it) => [`peer-${it}`, `peer-transport-security.${it}`] as const),
  ['client-cert-allowed-hostname', 'client-transport-security.allowed-hostname'],
  ['peer-cert-allowed-hostname', 'peer-transport-security.allowed-hostname'],
  ['peer-cert-allowed-cn', 'peer-transport-security.allowed-cn'],
  ['peer-skip-client-san-verification', 'peer-transport-security.skip-client-san-verification'],
  ['socket-reuse-address', 'socket-options.reuse-address'],
  ['socket-reuse-port', 'socket-options.reuse-port'],
  ['experimental-snapshot-catchup-entries', 'experimental-snapshot-catch-up-entries'],
]);

export const GATES = 'feature-gates';

/** Of a YAML file's values, etcd refuses an unknown one only for these keys. */
const CHECKED_KEYS = [GATES, 'logger'];

export function spell(name: string, form: Setting['form']): string {
  if (form === 'variable') return `ETCD_${name.toUpperCase().replaceAll('-', '_')}`;
  return form === 'flag' ? `--${name}` : (YAML_KEYS.get(name) ?? name);
}

export function flagOfVariable(variable: string): string {
  return variable.slice('ETCD_'.length).toLowerCase().replaceAll('_', '-');
}

export function flagOfKey(key: string): string {
  return [...YAML_KEYS].find(([, it]) => it === key)?.[0] ?? key;
}

/** A setting with its value, as it is typed in a file of this form. */
export function assignment(name: string, value: string, form: Setting['form']): string {
  if (form !== 'key') return `${spell(name, form)}=${value}`;
  return `${spell(name, form)}: ${name === 'log-outputs' ? `[${value}]` : value}`;
}

/** Each gate comes and goes with its own releases, so it counts as a setting of its own. */
export function oneGateEach(settings: Setting[]): Setting[] {
  return settings.flatMap((it) =>
    it.name === GATES
      ? it.value.split(',').flatMap((gate) => (gate.trim() ? { ...it, value: gate.trim() } : []))
      : it,
  );
}

/** What tells one setting from another: its name, and for a gate the gate's name too. */
export function identityOf({ name, value }: Pick<Setting, 'name' | 'value'>): string {
  return name === GATES ? `${name}=${value.replace(/=.*/s, '')}` : name;
}

/** With a `fatal` setting, the release does not start. */
export type Treatment = 'taken' | 'ignored' | 'fatal';

export function treatmentOf(setting: Setting, version: Version): Treatment {
  const { name, value, form, isList } = setting;
  const isKey = form === 'key' || form === 'etcd-arg';
  // The key takes a text up to 3.3, and only a list on 3.4.
  if (isKey && name === 'log-output' && !isList && isIn(version, '3.4')) return 'fatal';
  if (!takesFlag(version, name)) return form === 'flag' ? 'fatal' : 'ignored';
  if (takesFlag(version, `${name}=${value.replace(/=.*/s, '')}`)) return 'taken';
  return isKey && !CHECKED_KEYS.includes(name) ? 'ignored' : 'fatal';
}

/** The same setting as this release spells it, if the release has it under another name. */
export function respell(setting: Setting, version: Version): Setting | undefined {
  const { form } = setting;
  const identity = identityOf(setting);
  const twins = [`experimental-${identity}`, identity.replace(/^experimental-/, '')];
  const spellings =
    SYNONYMS.find((it) => it.includes(identity)) ?? twins.filter((it) => FLAG_RANGES.has(it));
  const bareValue = setting.name === GATES ? setting.value.replace(/^[^=]*=/, '') : setting.value;
  return (
    spellings
      .map((spelling) => {
        const [name = '', gate] = spelling.split('=');
        const value = gate ? `${gate}=${bareValue}` : bareValue;
        return { ...setting, name, value, written: spell(name, form) };
      })
      // An `etcd-arg` cannot reach into a section of the YAML file.
      .filter(({ written }) => form !== 'etcd-arg' || !written.includes('.'))
      .find((it) => treatmentOf(it, version) === 'taken')
  );
}
