// etcd logs keys, user names and whole requests, in fields that differ from release to release.
// So nothing is searched for: a line keeps only the parts that are known to be etcd's own.
import * as z from 'zod';

const WITHHELD = '[withheld]';

/** A message is a constant of etcd's source. The rest are ids, versions, times and our addresses. */
const OWN_FIELD =
  /^(level|ts|caller|msg|logger|stacktrace|took|from|to|signal)$|-(id|version|urls)$/;

/** etcd's fixed errors, and the last part of a system error. */
const OWN_ERROR =
  /^(etcdserver|membership|mvcc|context|unrecognized feature gate)\b[a-z\d :,;'-]*$|(connection refused|connection reset by peer|address already in use|no space left on device|disk quota exceeded|file too large|read-only file system|input\/output error|too many open files|cannot allocate memory|EOF)$/i;

/** Of lines that are not JSON: complaints about flags, the Go runtime's own, and stack frames. */
const OWN_TEXT =
  /^(flag provided but not defined|invalid (boolean )?value|panic: runtime error|fatal error: ).*|^panic:|^goroutine \d+ |^\t\S+\.go:\d+.*|^$/;

const Fields = z.record(z.string(), z.unknown());

/** A function in a stack trace. Its arguments are only addresses, but may be of any form. */
const FRAME = /^(?:[\w.-]+\/)+[\w-]+\.[\w.()*]+(?=\((?:[{.]|0x|\)))/;

/**
 * A log line of a cluster that holds a user's data, with all that could be of that data left out.
 * The phrases are those that signatures look for: being constants, they may stay wherever they are.
 */
export function redact(line: string, phrases: readonly string[] = []): string {
  const withhold = (text: string): string =>
    [WITHHELD, ...phrases.filter((it) => text.includes(it))].join(' ');
  const fields = fieldsOf(line);
  if (!fields) {
    const own = OWN_TEXT.exec(line)?.[0] ?? FRAME.exec(line)?.[0]?.concat('(...)');
    return own === line || own?.endsWith('(...)') ? own : `${own ?? ''} ${withhold(line)}`.trim();
  }
  const kept = Object.entries(fields).map(([name, value]) => {
    if (typeof value === 'number' || typeof value === 'boolean' || OWN_FIELD.test(name))
      return [name, value];
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return [name, (name === 'error' ? OWN_ERROR.exec(text)?.[0] : undefined) ?? withhold(text)];
  });
  return JSON.stringify(Object.fromEntries(kept));
}

function fieldsOf(line: string): Record<string, unknown> | undefined {
  try {
    return Fields.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}
