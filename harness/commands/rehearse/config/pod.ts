import { parseVersion } from '../../../model/version.ts';
import { at, ReproError } from '../../../util/errors.ts';
import type { YamlNode } from '../../../util/yaml.ts';
import { type Parsed, remark } from './config.ts';
import { assign, etcdArguments, settingsOf, type Variables } from './invocation.ts';

/** A static pod manifest, or a workload with a pod template. */
export function parsePod(file: string, documents: YamlNode[]): Parsed {
  const containers = documents
    .flatMap((it) => [it.get('spec'), it.get('spec', 'template', 'spec')])
    .flatMap((spec) => spec.get('containers').items());
  const container =
    containers.find((it) => it.get('name').value === 'etcd') ??
    containers.find((it) => it.get('image').word().text.includes('etcd'));
  if (!container) {
    throw new ReproError(at({ file }, 'is a Kubernetes manifest with no etcd container in it'));
  }

  const variables: Variables = new Map();
  for (const entry of container.get('env').items()) {
    const { text: name, line } = entry.get('name').word();
    assign(variables, [{ text: `${name}=${entry.get('value').word().text}`, line }]);
  }
  const words = ['command', 'args'].flatMap((key) => container.get(key).items());
  const command = words.map((it) => it.word());
  // With no `command`, `args` go to the image's own entry point.
  const { settings, warnings } = settingsOf(
    file,
    etcdArguments(file, [command]) ?? command,
    variables,
  );
  const elsewhere = container
    .entries()
    .filter(([key]) => key.text === 'envFrom')
    .map(([{ line }]) => remark({ line, written: 'envFrom' }, 'adds settings that are not tested'));

  // Kubernetes tags its images 3.5.21-0.
  const tag = /:(v?\d+\.\d+\.\d+)(-\d+)?(@|$)/.exec(container.get('image').word().text)?.[1];
  return { settings, warnings: [...elsewhere, ...warnings], version: parseVersion(tag ?? '') };
}
