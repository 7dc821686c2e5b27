import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import type { CaseRecord } from '../../harness/model/record.ts';

export const RECORDS = new URL('../fixtures/records/', import.meta.url);

/** A fresh copy of the trimmed record of a real run of `MATRIX/CASE`. */
export function realRecord(name: string): CaseRecord {
  const file = new URL(`${name.replace('/', '.')}.json.gz`, RECORDS);
  return JSON.parse(gunzipSync(readFileSync(file)).toString());
}

export function realRecordNames(): string[] {
  const files = readdirSync(RECORDS).filter((it) => it.endsWith('.json.gz'));
  return files.map((it) => it.replace('.json.gz', '').replace('.', '/'));
}
