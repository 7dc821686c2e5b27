// Containers that run etcd, in a Kubernetes manifest, a Compose file or `docker inspect`'s output.
import { groupBy, unique } from '../util/lists.ts';
import type { YamlNode } from '../util/yaml.ts';
import { kindOf } from './allowlist.ts';
import { type Include, type Parsed, type Remark, remark, type Setting } from './config.ts';
import { assign, etcdArguments, releaseInName, settingsOf, type Variables } from './invocation.ts';
import { splitCommands, type Word } from './shell-words.ts';
import { assignmentsIn, type Located, nodesOf } from './yaml-tree.ts';

/** A container's keys, in each of those formats. */
const KEYS = {
  image: ['image', 'Image'],
  command: ['entrypoint', 'Entrypoint', 'command', 'Cmd', 'args'],
  variables: ['env', 'environment', 'Env'],
  includes: ['envFrom', 'env_file'],
};

/** With this variable, Bitnami's image turns authentication on. */
const ROOT_PASSWORD = /^ETCD_ROOT_PASSWORD(_FILE)?$/;

/** A service need not name an image: it may build one, or extend another service. */
const COMPOSE_SERVICE = /^\^services\.[^.]+$/;

/** A name is printed only if it is this plain, so that it stays text wherever it goes. */
const PLAIN_NAME = /^[\w.-]{1,63}$/;

/** The settings of every container that runs etcd, if there is one. */
export function parseContainers(
  file: string,
  documents: YamlNode[],
  outside: Variables,
): (Parsed & { conflicts: Remark[] }) | undefined {
  const nodes = nodesOf(documents);
  const containers = etcdContainersAmong(file, nodes);
  const [first] = containers;
  if (!first) return undefined;

  const configMaps = nodes
    .map((it) => it.node)
    .filter((it) => it.get('kind').value === 'ConfigMap');
  const all = containers.map(({ node }) => parseContainer(file, node, configMaps, outside));
  const names = namesOf(containers);
  const settings = all.flatMap((it, container) =>
    all.length > 1
      ? it.settings.map((setting) => ({ part: names[container], ...setting, container }))
      : it.settings,
  );
  return {
    settings,
    warnings: all.flatMap((it) => it.warnings),
    includes: all.flatMap((it) => it.includes ?? []),
    ineffective: all.flatMap((it) => it.ineffective ?? []),
    conflicts: conflictsAmong(all),
    version: releaseInName(valueAt(first.node, KEYS.image)),
    size: containers.length > 1 ? containers.length : first.replicas,
    hasAuth: settings.some((it) => ROOT_PASSWORD.test(it.written)),
    hasCommandLine: all.every((it) => it.hasCommandLine),
  };
}

function etcdContainersAmong(file: string, nodes: Located[]): Located[] {
  const settingKeys = [...KEYS.command, ...KEYS.variables, ...KEYS.includes];
  const candidates = nodes.filter(
    ({ trail, node }) =>
      !/^\^x-|status|initContainers/i.test(trail) &&
      (valueAt(node, [...KEYS.image, 'name']) !== '' || COMPOSE_SERVICE.test(trail)) &&
      node.entries().some(([key]) => settingKeys.includes(key.text)),
  );
  const startsEtcd = ({ node }: Located) => etcdArguments(file, commandsOf(file, node))?.length;
  const isNamed = ({ trail, node }: Located) =>
    node.get('name').value === 'etcd' || trail.endsWith('.etcd');
  const hasImage = ({ node }: Located) => /etcd(:|@|$)/.test(valueAt(node, KEYS.image));
  // A sidecar may have etcd's image too, so the image counts only if there is no better sign.
  const sure = candidates.filter((it) => startsEtcd(it) || isNamed(it));
  return sure.length > 0 ? sure : candidates.filter(hasImage);
}

/** Containers go by their service or their Kubernetes object, or by number if those are alike. */
function namesOf(containers: Located[]): string[] {
  const names = containers.flatMap(({ trail, object }) =>
    object ? (nameOfObject(object) ?? []) : (named('service', trail.split('^services.')[1]) ?? []),
  );
  return unique(names).length === containers.length
    ? names
    : containers.map((_, index) => `etcd container ${index + 1}`);
}

function nameOfObject(object: YamlNode): string | undefined {
  return named(object.get('kind').word().text, object.get('metadata', 'name').word().text);
}

function named(kind: string, name = ''): string | undefined {
  return [kind, name].every((it) => PLAIN_NAME.test(it)) ? `the ${kind} ${name}` : undefined;
}

function parseContainer(
  file: string,
  container: YamlNode,
  configMaps: YamlNode[],
  outside: Variables,
): Parsed {
  const { inherited, includes } = variablesFromElsewhere(file, container, configMaps);
  const variables: Variables = new Map();
  assign(variables, inherited);
  for (const key of KEYS.variables) assign(variables, assignmentsIn(file, container.get(key)));
  const commands = commandsOf(file, container);
  // With no program named, the words go to the image's own entry point.
  const start = etcdArguments(file, commands);
  const words = start ?? commands.flat();
  const parsed = settingsOf(file, words, variables, outside);
  const settings = parsed.settings.map((setting) => {
    const { part } =
      inherited.find((it) => it.line === setting.line && it.text.startsWith(setting.written)) ?? {};
    return part ? { ...setting, part } : setting;
  });
  const startsEtcd = start !== undefined || (words[0]?.text.startsWith('-') ?? false);
  return { ...parsed, settings, includes, hasCommandLine: startsEtcd && parsed.hasCommandLine };
}

/** The variables of the config maps that are in this same file, and the sources that are not. */
function variablesFromElsewhere(file: string, container: YamlNode, configMaps: YamlNode[]) {
  const inherited: (Word & Pick<Setting, 'part'>)[] = [];
  const includes: Include[] = [];
  for (const [{ text: written, line }, value] of container.entries()) {
    if (!KEYS.includes.includes(written)) continue;
    for (const item of value.word().text ? [value] : value.items()) {
      const name = item.get('configMapRef', 'name').word().text;
      const map = configMaps.find((it) => name && it.get('metadata', 'name').word().text === name);
      if (!map) {
        const path = item.word().text || name || item.get('secretRef', 'name').word().text;
        includes.push({ written, line, path: path || item.get('path').word().text });
        continue;
      }
      const prefix = item.get('prefix').word().text;
      for (const word of assignmentsIn(file, map.get('data')))
        inherited.push({ ...word, text: prefix + word.text, part: nameOfObject(map) });
    }
  }
  return { inherited, includes };
}

/** Each item of a list is one word, and a text is split as a shell would split it. */
function commandsOf(file: string, container: YamlNode): Word[][] {
  const words = KEYS.command.flatMap((key) => {
    const node = container.get(key);
    const { text, line } = node.word();
    return text ? splitCommands(text, { file, line }).flat() : node.items().map((it) => it.word());
  });
  return [words];
}

/** The rehearsal gives every member the same settings, so it cannot follow members that differ. */
function conflictsAmong(members: Parsed[]): Remark[] {
  const matters = ({ name }: Setting): boolean =>
    kindOf(name) !== undefined || name === 'force-new-cluster';
  const inForce = members.flatMap(({ settings }) => [
    ...new Map(settings.filter(matters).map((it) => [it.name, it])).values(),
  ]);
  return groupBy(inForce, (it) => it.name).flatMap((alike) => {
    const last = alike.at(-1);
    const other = alike.find((it) => it.value !== last?.value);
    return other ? remark(other, `has another value in line ${last?.line ?? 0}`) : [];
  });
}

function valueAt(node: YamlNode, keys: string[]): string {
  return keys.map((key) => node.get(key).word().text).join('');
}
