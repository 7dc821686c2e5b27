// etcd logs keys, user names and whole requests, in fields that differ from release to release.
// So nothing is searched for: a line keeps only the parts that are known to be etcd's own.
import * as z from 'zod';

const WITHHELD = '[withheld]';

/** A message is a constant of etcd's source. The rest are ids, versions, times and our addresses. */
const OWN_FIELD =
  /^(level|ts|caller|msg|logger|stacktrace|took|from|to|signal)$|-(id|version|urls)$/;

/** etcd's fixed errors, and the last part of a system error. */
const OWN_ERROR =
  /^(etcdserver|membership|mvcc|context|unrecognized feature gate)\b[a-z\d :,;'-]*$|(connection refused|connection reset by peer|address already in use|no space left on device|disk quota exceeded|too many open files|cannot allocate memory|EOF)$/i;

/** Of lines that are not JSON: complaints about flags, the Go runtime's own, and stack frames. */
const OWN_TEXT =
  /^(flag provided but not defined|invalid (boolean )?value|panic: runtime error|fatal error: ).*|^panic:|^goroutine \d+ |^\t\S+\.go:\d+.*|^$/;

const Fields = z.record(z.string(), z.unknown());

/** A log line of a cluster that holds a user's data, with all that could be of that data left out. */
export function redact(line: string): string {
  const fields = fieldsOf(line);
  if (fields) {
    const kept = Object.entries(fields).map(([name, value]) => [name, redactField(name, value)]);
    return JSON.stringify(Object.fromEntries(kept));
  }
  const own = OWN_TEXT.exec(line)?.[0];
  return own === line ? line : `${own ?? ''} ${WITHHELD}`.trim();
}

function fieldsOf(line: string): Record<string, unknown> | undefined {
  try {
    return Fields.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

function redactField(name: string, value: unknown): unknown {
  if (typeof value === 'number' || typeof value === 'boolean') return value;
  if (name === 'error') return OWN_ERROR.exec(String(value))?.[0] ?? WITHHELD;
  return OWN_FIELD.test(name) ? value : WITHHELD;
}
