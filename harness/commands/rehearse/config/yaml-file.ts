import type { YamlNode } from '../../../util/yaml.ts';
import { isEtcdSetting, kindOf } from './allowlist.ts';
import { type Parsed, remark } from './config.ts';
import { isEtcdsAlone } from './mentions.ts';
import type { Word } from './shell-words.ts';

/** The sections of an etcd YAML file, and how the flags of their keys begin. */
const SECTIONS = new Map([
  ['client-transport-security', ''],
  ['peer-transport-security', 'peer-'],
  ['socket-options', 'socket-'],
]);

/** The one key that is not spelt as its flag is. */
export const CATCH_UP = {
  key: 'experimental-snapshot-catch-up-entries',
  flag: 'experimental-snapshot-catchup-entries',
};

/** Flags that do nothing as keys at the top of the file. */
const NOT_KEYS = new RegExp(
  `^((peer-)?(cert-file|key-file|trusted-ca-file|client-cert-auth|auto-tls)|${CATCH_UP.flag})$`,
);

const UNITS = [
  ['h', 3600e9],
  ['m', 60e9],
  ['s', 1e9],
  ['ms', 1e6],
] as const;

/** Many a file has a `name` or a `debug`, so those alone do not make it etcd's. */
export function isEtcdsOwn(root: YamlNode): boolean {
  const keys = root.entries().map(([key]) => key.text);
  const known = keys.filter((it) => isEtcdSetting(it) || SECTIONS.has(it));
  return keys.some(isEtcdsAlone) || known.length > keys.length / 2;
}

/** The file that etcd's `--config-file` takes. */
export function parseYamlFile(root: YamlNode): Parsed {
  const idle: string[] = [];
  const parsed: Parsed = { settings: [], warnings: [], idle };
  const add = (name: string, written: string, { line }: Word, node: YamlNode) => {
    const value = flagValue(name, node);
    // A key may be anything, such as a host's name, and only a setting's name may be printed.
    if (value === '' || !/^[\w-]+$/.test(name))
      return void idle.push(name, written.replace(/.*\./, ''));
    parsed.settings.push({ name, value, form: 'key', written, line });
    const fault = typeFault(name, node.value);
    if (fault) parsed.warnings.push(remark({ line, written }, `${fault}, or etcd will not start`));
  };

  for (const [key, node] of root.entries()) {
    const prefix = SECTIONS.get(key.text);
    if (prefix !== undefined) {
      for (const [inner, value] of node.entries()) {
        add(prefix + inner.text, `${key.text}.${inner.text}`, inner, value);
      }
    } else if (NOT_KEYS.test(key.text)) {
      const reason = 'is the name of a flag and not of a key, so etcd drops it without a word';
      parsed.warnings.push(remark({ line: key.line, written: key.text }, reason));
    } else add(key.text === CATCH_UP.key ? CATCH_UP.flag : key.text, key.text, key, node);
  }
  return parsed;
}

function flagValue(name: string, node: YamlNode): string {
  const kind = kindOf(name);
  const { value } = node;
  if (typeof value === 'number' && kind === 'duration') return fromNanoseconds(value);
  if (typeof value === 'number' && kind === 'number') return String(value);
  if (typeof value === 'boolean' && kind !== 'word') return String(value);
  // Gardener's template maps each member's name to its URLs: any one member shows the shape.
  const list = (node.entries()[0]?.[1] ?? node).items();
  return list.length > 0 ? list.map((it) => it.word().text).join() : node.word().text;
}

function fromNanoseconds(count: number): string {
  const [unit, size] = UNITS.find(([, it]) => count >= it && count % it === 0) ?? ['ns', 1];
  return `${count / size}${unit}`;
}

function typeFault(name: string, value: unknown): string | undefined {
  const kind = kindOf(name);
  if (kind === 'word') return typeof value === 'string' ? undefined : 'must be in quotes';
  if (!kind || kind === 'gates' || typeof value !== 'string') return undefined;
  return kind === 'duration' ? 'must be a bare number of nanoseconds' : 'must not be in quotes';
}
