// Puts one member's several files together, as systemd and etcd would.
import { unique } from '../util/lists.ts';
import { and } from '../util/wording.ts';
import { type Config, nameOf, type Remark, remark, type Setting } from './config.ts';

export function merge(sources: Config[]): Config {
  // systemd lets an environment file override the unit, whichever of them the user named first.
  const inOrder = sources.toSorted((a, b) => Number(b.kind === 'unit') - Number(a.kind === 'unit'));
  const numbered = <T>(pick: (source: Config) => T[] | undefined): T[] =>
    inOrder.flatMap((source) => {
      const number = sources.length > 1 && { source: sources.indexOf(source) + 1 };
      return (pick(source) ?? []).map((it) => ({ ...it, ...number }));
    });
  const all = numbered((source) =>
    source.settings.filter((it) => !isCancelled(it, source, sources)),
  );
  const redirects = all.filter((it) => it.name === 'config-file' && it.form !== 'key');
  const settings = all.map((it) =>
    redirects.length > 0 && it.form !== 'key' && !redirects.includes(it)
      ? { ...it, isIgnored: true }
      : it,
  );
  const hasOwnFile = sources.some((it) => it.kind === 'yaml');

  const includes = numbered((it) => it.includes);
  // Nothing tells which file is which, so they are counted.
  const needed = unique(includes.filter((it) => !it.isOptional).map((it) => it.path)).length;
  const given = sources.filter((it) => it.kind === 'environment' && !it.includes?.length).length;
  const missing = [
    ...(hasOwnFile ? [] : redirects),
    ...(given >= Math.max(1, needed) ? [] : includes),
  ];
  const kind = sources.find((it) => it.kind !== 'environment')?.kind ?? 'environment';
  return {
    kind: hasOwnFile && redirects.length > 0 ? 'yaml' : kind,
    settings: settings.filter((it) => !(hasOwnFile && redirects.includes(it))),
    warnings: [...numbered((it) => it.warnings), ...ignoredBeside(redirects, settings)],
    unread: [
      ...numbered((it) => it.unread),
      ...missing.map((it) =>
        remark(it, 'takes settings from another file. Give that file with another --config'),
      ),
    ],
    version: (
      sources.findLast((it) => it.version && it.cancels?.length) ?? sources.find((it) => it.version)
    )?.version,
    size: sources.find((it) => it.size)?.size,
    hasAuth: sources.some((it) => it.hasAuth),
    hasCommandLine: hasOwnFile || sources.some((it) => it.hasCommandLine),
    tool: toolAmong(sources),
  };
}

/** Beside a real command line, a tool's file hides no flag. */
function toolAmong(sources: Config[]): Config['tool'] {
  const tools = sources.flatMap((it) => it.tool ?? []);
  const tool = tools.find((it) => it.version) ?? tools[0];
  const isReal = sources.some((it) => it.hasCommandLine);
  return tool && { ...tool, addsFlags: tool.addsFlags && !isReal };
}

/** An empty `ExecStart=` or `Environment=` in a drop-in cancels what the unit's other files set. */
function isCancelled({ form }: Setting, source: Config, sources: Config[]): boolean {
  const last = sources.findLast((it) => it.cancels?.includes(form));
  if (!last || last === source || source.kind !== 'unit') return false;
  // Variables add up, so those that are set after the reset remain.
  return form !== 'variable' || sources.indexOf(source) < sources.indexOf(last);
}

function ignoredBeside([redirect]: Setting[], settings: Setting[]): Remark[] {
  const ignored = unique(settings.filter((it) => it.isIgnored).map((it) => nameOf(remark(it, ''))));
  if (!redirect || ignored.length === 0) return [];
  return [remark(redirect, `makes etcd ignore every other flag and variable: ${and(ignored)}`)];
}
