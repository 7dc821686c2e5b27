import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { type CaseRecord, RECORD_FORMAT } from '../../harness/model/record.ts';

const folderOf = (format: number) =>
  new URL(`../fixtures/records/format-${format}/`, import.meta.url);

function read(file: string, format: number): CaseRecord {
  return JSON.parse(gunzipSync(readFileSync(new URL(file, folderOf(format)))).toString());
}

/** A fresh copy of the record of a real run of `MATRIX/CASE`. */
export function realRecord(name: string, format = RECORD_FORMAT): CaseRecord {
  return read(`${name.replace('/', '.')}.json.gz`, format);
}

/** From the headers, since a file's name does not say which of its dots ends the matrix's name. */
export function realRecordNames(format = RECORD_FORMAT): string[] {
  return readdirSync(folderOf(format))
    .map((file) => read(file, format))
    .map(({ header }) => `${header.matrix.name}/${header.name}`);
}
