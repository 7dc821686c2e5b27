// The YAML files of the tools that `tools.ts` lists, and files that are embedded in config maps.
import { quote } from 'shlex';
import { groupBy } from '../util/lists.ts';
import type { YamlNode } from '../util/yaml.ts';
import { isOn, type Parsed } from './config.ts';
import { assign, releaseInName, settingsOf, type Variables } from './invocation.ts';
import type { Word } from './shell-words.ts';
import { TOOL_FILES, type ToolFile } from './tools.ts';
import { assignmentsIn, type Located, nodesOf } from './yaml-tree.ts';

/** The file of a tool that starts etcd itself, and passes some settings on. */
export function parseToolFile(
  file: string,
  documents: YamlNode[],
  outside: Variables,
): Parsed | undefined {
  const nodes = nodesOf(documents);
  const at = (...ends: (string | undefined)[]): Located[] =>
    nodes.filter(({ trail }) =>
      ends.some(
        (end) => end && (trail === end || trail === `^${end}` || trail.endsWith(`.${end}`)),
      ),
    );
  const first = (end: string | undefined): string => at(end)[0]?.node.word().text ?? '';
  const isMarked = ({ marks }: ToolFile): boolean => at(...marks.map((it) => `^${it}`)).length > 0;
  const tool = TOOL_FILES.find((it) => at(...it.settings).length > 0) ?? TOOL_FILES.find(isMarked);
  if (!tool) return undefined;

  // The items of a list have the list's trail too.
  const holders = groupBy(at(...tool.settings), (it) => `${it.trail} ${it.line}`).map(
    ([it]) => it.node,
  );
  const written = [
    ...holders.flatMap((it) => assignmentsIn(file, it)),
    ...Object.entries(tool.flags ?? {}).flatMap(([key, flag]) =>
      at(key).flatMap(({ node, line }) =>
        node.word().text ? { text: `${flag}=${node.word().text}`, line } : [],
      ),
    ),
  ];
  const isVariable = ({ text }: Word): boolean => /^[A-Z][A-Z\d_]*=/.test(text);
  const variables: Variables = new Map();
  assign(variables, written.filter(isVariable));
  const flags = written
    .filter((it) => !isVariable(it))
    .map((it) => ({
      ...it,
      text: it.text.replace(/^(?=[a-z][a-z\d]*(-[a-z\d]+)*=|[a-z\d]+(-[a-z\d]+)+$)/, '--'),
      isEtcdArg: tool.writesYaml,
    }));
  const versions = at(...(tool.ownVersion ?? [])).map(({ node }) => node.word().text);
  return {
    ...settingsOf(file, flags, variables, outside),
    hasCommandLine: false,
    tool: { name: tool.name, version: toolVersionIn(versions.join(' ')), addsFlags: true },
    version: releaseInName(first(tool.version)),
    size: Number(first(tool.size)) || undefined,
    hasAuth: tool.auth?.some((it) => isOn(first(it))),
  };
}

/** From `v1.33.2`, `stable-1.33` or the tag of an image. Talos and Kubernetes both begin with 1. */
function toolVersionIn(text: string): string | undefined {
  const [, minor, patch = '.0'] = /(?:^|[:\s]|stable-)v?(1\.\d+)(\.\d+)?/.exec(text) ?? [];
  return minor && minor + patch;
}

/** Each file in a config map, and its other keys as an environment file. Lines keep their numbers. */
export function filesInConfigMaps(documents: YamlNode[]): string[] {
  const maps = documents.filter((it) => it.get('kind').value === 'ConfigMap');
  return maps.flatMap((map) => {
    const [files, lines]: [string[], string[]] = [[], []];
    for (const [key, value] of map.get('data').entries()) {
      const { text, line } = value.word();
      if (text.includes('\n')) files.push('\n'.repeat(line - 1) + text);
      else lines[key.line - 1] = `${lines[key.line - 1] ?? ''} ${quote(`${key.text}=${text}`)}`;
    }
    return [...files, lines.join('\n')];
  });
}
