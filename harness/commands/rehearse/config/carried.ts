import type { Flags } from '../../../model/settings.ts';
import type { Version } from '../../../model/version.ts';
import { kindOf, VALUE_PATTERNS } from './allowlist.ts';
import type { Config, Setting } from './config.ts';
import { GATES, identityOf, oneGateEach, reception } from './spellings.ts';

/** The settings that etcd would act on, in the file's order: the last of each, and one per gate. */
export function settingsInForce({ settings, kind }: Config): Setting[] {
  const redirect = kind === 'yaml' ? undefined : settings.find((it) => it.name === 'config-file');
  if (redirect) return [redirect];
  const last = new Map(oneGateEach(settings).map((it) => [identityOf(it), it]));
  return [...last.values()].sort((a, b) => (a.source ?? 0) - (b.source ?? 0) || a.line - b.line);
}

/** Whether the setting is on the allowlist, with a value that is safe to pass and to print. */
export function isCarried({ name, value }: Setting): boolean {
  const kind = kindOf(name);
  return kind !== undefined && VALUE_PATTERNS[kind].test(value);
}

/** The flags that do to this release what the settings would: one that stops it is kept. */
export function carriedFlags(settings: Setting[], version: Version): Flags {
  const flags: Flags = {};
  for (const { name, value } of settings.filter(
    (it) => isCarried(it) && reception(it, version) !== 'dropped',
  )) {
    flags[name] = name === GATES && flags[name] ? `${flags[name]},${value}` : value;
  }
  return flags;
}
