import type { FlagChanges, Flags } from '../../../model/settings.ts';
import { hopsOf, type Version } from '../../../model/version.ts';
import { carriedFlags, isCarried, settingsInForce } from './carried.ts';
import { type Config, type Setting, spell } from './config.ts';
import { GATES, identityOf, reception, respell } from './spellings.ts';
import { CATCH_UP } from './yaml-file.ts';

export interface Edit extends Pick<Setting, 'line' | 'source'> {
  /** What to do and why, in the file's own spelling. It may be printed. */
  sentence: string;
  /** Whether etcd will not start without the edit. Otherwise it ignores the setting. */
  fatal: boolean;
  /** Whether a rehearsal passes the setting to etcd, and so shows what it does. */
  carried: boolean;
}

export interface HopEdits {
  from: Version;
  to: Version;
  edits: Edit[];
  /** The hop's `flags` for a config that gets the edits of this hop and of those before it. */
  edited: FlagChanges;
  /** The hop's `flags` for a config that is left alone: what etcd starts or ceases to ignore. */
  unedited: FlagChanges;
}

/** One entry for each hop of the path, upwards or down. The first version is today's. */
export function editsAlong(config: Config, path: readonly Version[]): HopEdits[] {
  const original = settingsInForce(config);
  let settings = original;
  return hopsOf(path).map(({ from, to }) => {
    const before = settings;
    const { edits, after } = editsFor(before, from, to);
    settings = after;
    return {
      from,
      to,
      edits,
      edited: changes(carriedFlags(before, from), carriedFlags(after, to)),
      unedited: changes(carriedFlags(original, from), carriedFlags(original, to)),
    };
  });
}

function editsFor(before: Setting[], from: Version, to: Version) {
  const present = new Set(before.map(identityOf));
  const edits: Edit[] = [];
  const after = before.flatMap((setting) => {
    const fate = reception(setting, to);
    if (fate === 'taken' || fate === reception(setting, from)) return [setting];
    const twin = respell(setting, to);
    const successor = twin && !present.has(identityOf(twin)) ? rewritten(twin) : undefined;
    const effect = fate === 'fatal' ? 'does not start with it' : 'ignores it';
    edits.push({
      line: setting.line,
      ...(setting.source && { source: setting.source }),
      sentence: `${instruction(setting, successor)}: etcd ${to} ${effect}.`,
      fatal: fate === 'fatal',
      carried: isCarried(setting),
    });
    return successor ?? [];
  });
  return { edits, after };
}

function rewritten(setting: Setting): Setting {
  const { name, form } = setting;
  const isOddKey = form === 'key' && name === CATCH_UP.flag;
  return { ...setting, written: isOddKey ? CATCH_UP.key : spell(name, form) };
}

function instruction(old: Setting, successor: Setting | undefined): string {
  const shown = (it: Setting) => (isCarried(it) ? it.value : 'its gate');
  const subject = old.name === GATES ? `${shown(old)} in ${old.written}` : old.written;
  if (!successor) return `Remove ${subject}`;
  if (successor.name === GATES) {
    return `Replace ${subject} with ${shown(successor)} in ${successor.written}`;
  }
  return old.name === GATES
    ? `Replace ${subject} with ${successor.written}`
    : `Rename ${subject} to ${successor.written}`;
}

function changes(before: Flags, after: Flags): FlagChanges {
  const names = Object.keys({ ...before, ...after }).filter((it) => before[it] !== after[it]);
  return Object.fromEntries(names.map((name) => [name, after[name] ?? null]));
}
