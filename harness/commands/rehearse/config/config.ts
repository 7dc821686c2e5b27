import type { Version } from '../../../model/version.ts';

/** One etcd setting, under its flag's name and with the value that the flag would take. */
export interface Setting {
  name: string;
  /** May be a host name or a secret: print it only if the allowlist carries it. */
  value: string;
  /** It matters: etcd stops at a flag that it does not know, and drops such a variable or key. */
  form: 'flag' | 'variable' | 'key';
  /** Such as `--data-dir`, `ETCD_DATA_DIR` or `peer-transport-security.cert-file`. */
  written: string;
  line: number;
}

/** Something to tell the user about a line. It never holds a value of theirs. */
export interface Remark {
  line: number;
  written: string;
  reason: string;
}

/** What one kind of file yields. */
export interface Parsed {
  settings: Setting[];
  warnings: Remark[];
  /** The release that the file itself names, as a pod does in its image's tag. */
  version?: Version;
}

export interface Config extends Parsed {
  file: string;
  kind: 'pod' | 'yaml' | 'environment' | 'unit';
}

export function remark({ line, written }: Pick<Setting, 'line' | 'written'>, why: string): Remark {
  return { line, written, reason: why };
}

export function spell(name: string, form: Setting['form']): string {
  if (form === 'variable') return `ETCD_${name.toUpperCase().replaceAll('-', '_')}`;
  return form === 'flag' ? `--${name}` : name;
}

/** Where one name is given twice, the last counts. */
export function valueOf({ settings }: Parsed, name: string): string | undefined {
  return settings.findLast((it) => it.name === name)?.value;
}

/** Go's spellings of true. */
export function isOn(value: string | undefined): boolean {
  return /^(1|t|true)$/i.test(value ?? '');
}
