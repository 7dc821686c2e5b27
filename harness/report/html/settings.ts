import type { RecordHeader } from '../../model/record.ts';

/** A case's settings as flat text, so that two cases can be compared key by key. */
export function settingsOf({ cluster, runtime }: RecordHeader): Record<string, string> {
  return Object.fromEntries(flatten({ ...cluster, runtime }));
}

function flatten(settings: object, prefix = ''): [string, string][] {
  return Object.entries(settings).flatMap(([key, value]: [string, unknown]) =>
    value instanceof Object ? flatten(value, `${prefix}${key}.`) : [[prefix + key, String(value)]],
  );
}
