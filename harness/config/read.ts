import { LINE_FORMAT } from '../etcd/log-lines.ts';
import { isKnownFlag } from '../model/version-table.ts';
import { allInOrder } from '../util/async.ts';
import { at, ReproError } from '../util/errors.ts';
import { readText } from '../util/text.ts';
import { and, describeSize } from '../util/wording.ts';
import { YamlNode } from '../util/yaml.ts';
import { type Config, nameOf, type Parsed, type Remark } from './config.ts';
import { parseContainers } from './containers.ts';
import { parseEnvironment, parseUnit } from './environment.ts';
import type { Variables } from './invocation.ts';
import { isStartUpLog, parseLog } from './log.ts';
import { filesInConfigMaps, parseToolFile } from './manifests.ts';
import { unreadIn } from './mentions.ts';
import { merge } from './merge.ts';
import { isEtcdsOwn, parseYamlFile } from './yaml-file.ts';

const LIMIT_BYTES = 256 * 1024;
const LOG_LIMIT_BYTES = 16 * 1024 * 1024;
/** The parser searches the whole document for each alias. */
const MOST_ALIASES = 100;
const MOST_EMBEDDED = 20;

/** A shell prompt in pasted text, together with its command if that only printed the text. */
const PROMPT =
  /^(?:\[?[\w.-]+@[\w.-]+[^\n$#%]{0,100}[$#%]|\$)(?: +(?:sudo +)?(?:cat|less|more|ps|grep|kubectl|talosctl|helm|systemctl|docker inspect)\b.*| |$)/gm;

const YAML = /^(---|%YAML|\{|\[\s*(\{|$)|(- +)?["']?[\w.+-]+["']?[ \t]*:(\s|$))/;
/** What `kubectl describe` prints only looks like YAML. */
const DESCRIBED_POD = /^ +Command:\n +[^\s-]/m;
const UNIT = /^[ \t]*(\[Service\]|(ExecStart|Environment(Files?)?)[ \t]*=)/m;
/** Bitnami's chart restores with it if `startFromSnapshot` or `disasterRecovery` is enabled. */
const ETCDCTL_RESTORE =
  /^[^#\n]*\betcdctl\b(?:.|\\\n){0,500}?\bsnapshot[\s\\]+restore\b|^(?:startFromSnapshot|disasterRecovery):(?:[ \t]*\{|(?:\n[ \t].*)*?\n)[ \t]*enabled: *true/m;
/** Where each tool keeps etcd's certificates, or else how it marks the objects that it writes. */
const TRACES: Record<string, RegExp> = {
  kubeadm: /\/etc\/kubernetes\/pki\/etcd\/|kubeadm\.kubernetes\.io\/etcd/,
  talos: /\/system\/secrets\/etcd\//,
  k3s: /\/rancher\/k3s\/|\bk3s server\b/,
  rke2: /\/rancher\/rke2\/|\brke2 server\b/,
  openshift: /\/etc\/kubernetes\/static-pod-(?:certs|resources)\//,
  helm: /helm\.sh\/chart/,
};

type Source = Parsed & Pick<Config, 'kind'> & { conflicts?: Remark[] };

/** Reads one member's settings from its files. Nothing is run, and no file that they name is opened. */
export async function readConfig(...files: string[]): Promise<Config> {
  const read = await allInOrder(files.map(readConfigText));
  const texts = read.map((it) => it.replace(PROMPT, ''));
  // A unit may use the variables of an environment file that comes after it, so all are read twice.
  const variables: Variables = new Map();
  const parseAll = () => files.map((file, index) => parse(file, texts[index] ?? '', variables));
  parseAll();
  const parsed = parseAll();
  const taken = parsed.flatMap((it) => it.settings.map(({ name }) => name));
  const sources = parsed.map((source, index): Config => {
    // What an environment file keeps in a variable, another file may pass to etcd.
    const ineffective = [
      ...(source.ineffective ?? []),
      ...(source.kind === 'environment' ? taken : []),
    ];
    // A log goes on to name every setting, also those that are at their defaults.
    const text = source.kind === 'log' ? '' : (texts[index] ?? '');
    const unread = unreadIn(text, { ...source, ineffective });
    return { ...source, unread: [...unread, ...(source.conflicts ?? [])] };
  });

  const isAnyOfEtcd = sources.some(isOfEtcd);
  for (const [index, source] of sources.entries()) {
    const supportsAnother = source.kind === 'environment' || source.kind === 'unit';
    if (isOfEtcd(source) || (isAnyOfEtcd && supportsAnother)) continue;
    throw new ReproError(at({ file: files[index] ?? '' }, whyUseless(source)));
  }
  const merged = merge(sources);
  const written = texts.filter((_, index) => sources[index]?.kind !== 'log');
  const values = merged.settings.map((it) => it.value);
  const traced = toolTracedIn([...written, ...values], merged);
  return {
    ...merged,
    // The files of k3s and RKE2 look alike, but for such traces.
    tool:
      traced && (!merged.tool || traced.name === 'rke2')
        ? { addsFlags: !merged.hasCommandLine, ...merged.tool, ...traced }
        : merged.tool,
    hasVariables: sources.some(showsVariables),
    restoresWithEtcdctl: written.some((it) => ETCDCTL_RESTORE.test(it)),
  };
}

export function toolTracedIn(texts: string[], files: Config | undefined): Config['tool'] {
  // A unit that starts etcd itself may only have borrowed a tool's certificates.
  if (files?.kind === 'unit' && files.hasCommandLine) return undefined;
  const [name] = Object.entries(TRACES).find(([, it]) => texts.some((text) => it.test(text))) ?? [];
  return name ? { name } : undefined;
}

async function readConfigText(file: string): Promise<string> {
  const text = await readText(file, LOG_LIMIT_BYTES);
  if (text.length <= LIMIT_BYTES || isStartUpLog(text)) return text;
  const cause = `is larger than the limit of ${describeSize(LIMIT_BYTES)}, and is not a log with etcd's start in it`;
  throw new ReproError(at({ file }, cause));
}

/** A bare command line, as `ps` prints it, says nothing of the environment that it runs in. */
function showsVariables({ kind, settings, hasCommandLine }: Config): boolean {
  return kind !== 'environment' || !hasCommandLine || settings.some((it) => it.form === 'variable');
}

/** A container, a log or a tool's file may rightly leave every setting at its default. */
function isOfEtcd({ kind, settings }: Source): boolean {
  return ['pod', 'arguments', 'log'].includes(kind) || settings.some((it) => isKnownFlag(it.name));
}

/** The kind is told from the text, since files of every kind are called `etcd.conf`. */
function parse(file: string, text: string, outside: Variables): Source {
  if (isStartUpLog(text)) return { kind: 'log', ...parseLog(file, text) };
  if (LINE_FORMAT.test(text)) {
    const cause =
      'is a log that lacks the start of etcd: give one that begins when the member started';
    throw new ReproError(at({ file }, cause));
  }
  if (!YAML.test(/^[ \t]*([^\s#;].*)/m.exec(text)?.[1] ?? '') || DESCRIBED_POD.test(text)) {
    return UNIT.test(text)
      ? { kind: 'unit', ...parseUnit(file, text, outside) }
      : { kind: 'environment', ...parseEnvironment(file, text, outside) };
  }
  if ((text.match(/[\s[{,]\*[^\s.]/g)?.length ?? 0) > MOST_ALIASES) {
    throw new ReproError(at({ file }, `has more than ${MOST_ALIASES} aliases`));
  }
  // Go reads YAML 1.1, in which a repeated key is no error.
  const documents = YamlNode.parse(file, text, {
    version: '1.1',
    uniqueKeys: false,
    isPrivate: true,
  });
  const containers = parseContainers(file, documents, outside);
  const isKubernetes = documents.some((it) => it.get('kind').value);
  if (containers) return { kind: isKubernetes ? 'pod' : 'arguments', ...containers };
  const tool = parseToolFile(file, documents, outside);
  if (tool) return { kind: 'arguments', ...tool };
  const embedded = filesInConfigMaps(documents)
    .slice(0, MOST_EMBEDDED)
    .map((it) => parse(file, it, outside))
    .find(isOfEtcd);
  if (embedded) return embedded;
  return {
    kind: 'yaml',
    ...(isEtcdsOwn(documents[0]) ? parseYamlFile(documents[0]) : { settings: [], warnings: [] }),
  };
}

function whyUseless({ includes = [], unread }: Config): string {
  const [include] = includes;
  if (include)
    return `takes etcd's settings from ${include.path} (${include.written}, line ${include.line}): give that file too, with another --config`;
  const kinds =
    "a member's start-up log, a manifest with an etcd container, a Compose file, a unit, an environment file, or a list of flags";
  if (unread.length === 0) return `holds no etcd setting: give ${kinds} that does`;
  const names = and(unread.slice(0, 10).map((it) => `${nameOf(it)} (line ${it.line})`));
  return `names ${names}, in a form that this tool cannot read: give ${kinds}`;
}
