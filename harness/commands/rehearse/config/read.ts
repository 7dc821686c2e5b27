import { at, ReproError } from '../../../util/errors.ts';
import { readText } from '../../../util/text.ts';
import { YamlNode } from '../../../util/yaml.ts';
import { isEtcdSetting } from './allowlist.ts';
import type { Config } from './config.ts';
import { parseEnvironment, parseUnit } from './environment.ts';
import { parsePod } from './pod.ts';
import { parseYamlFile } from './yaml-file.ts';

const LIMIT_BYTES = 256 * 1024;
/** The parser searches the whole document for each. */
const MOST_ALIASES = 100;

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
  if ((text.match(/[\s[{,]\*[^\s.]/g)?.length ?? 0) > MOST_ALIASES) {
    throw new ReproError(at({ file }, `has more than ${MOST_ALIASES} aliases`));
  }
  // As Go reads it: YAML 1.1, where a repeated key is no error.
  const documents = YamlNode.parse(file, text, { version: '1.1', uniqueKeys: false });
  return documents.some((it) => it.get('kind').value)
    ? { file, kind: 'pod', ...parsePod(file, documents) }
    : { file, kind: 'yaml', ...parseYamlFile(documents[0]) };
}
