import { at, ReproError } from '../../../util/errors.ts';
import { readText } from '../../../util/text.ts';
import { isEtcdSetting } from './allowlist.ts';
import type { Config } from './config.ts';
import { parseEnvironment, parseUnit } from './environment.ts';
import { parsePod } from './pod.ts';
import { parseYamlFile } from './yaml-file.ts';
import { YamlNode } from './yaml-tree.ts';

const LIMIT_BYTES = 256 * 1024;

/** Reads etcd's settings from a file. Nothing in it is run, and no file that it names is opened. */
export async function readConfig(file: string): Promise<Config> {
  const config = parseConfig(file, await readText(file, LIMIT_BYTES));
  if (!config.settings.some((it) => isEtcdSetting(it.name))) {
    const kinds = 'a static pod manifest, an etcd YAML file, an environment file or a systemd unit';
    throw new ReproError(at({ file }, `holds no etcd setting: give ${kinds} that does`));
  }
  return config;
}

/** The kind is told from the text, since `etcd.conf` is the name of all of them somewhere. */
function parseConfig(file: string, text: string): Config {
  const firstLine = /^[ \t]*([^\s#;].*)/m.exec(text)?.[1] ?? '';
  if (!/^(---|%YAML|\{|["']?[\w-]+["']?[ \t]*:(\s|$))/.test(firstLine)) {
    return /^[ \t]*(\[Service\]|(ExecStart|Environment)[ \t]*=)/m.test(text)
      ? { file, kind: 'unit', ...parseUnit(file, text) }
      : { file, kind: 'environment', ...parseEnvironment(file, text) };
  }
  const documents = YamlNode.parse(file, text);
  const [first] = documents;
  return first && !documents.some((it) => it.get('kind').value)
    ? { file, kind: 'yaml', ...parseYamlFile(first) }
    : { file, kind: 'pod', ...parsePod(file, documents) };
}
