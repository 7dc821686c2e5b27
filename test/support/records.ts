import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import type { CaseRecord } from '../../harness/model/record.ts';

export const RECORDS = new URL('../fixtures/records/', import.meta.url);

function read(file: string): CaseRecord {
  return JSON.parse(gunzipSync(readFileSync(new URL(file, RECORDS))).toString());
}

/** A fresh copy of the trimmed record of a real run of `MATRIX/CASE`. */
export function realRecord(name: string): CaseRecord {
  return read(`${name.replace('/', '.')}.json.gz`);
}

/** From the headers, since a file's name does not say which of its dots ends the matrix's name. */
export function realRecordNames(): string[] {
  const files = readdirSync(RECORDS).filter((it) => it.endsWith('.json.gz'));
  return files.map(read).map(({ header }) => `${header.matrix.name}/${header.name}`);
}
