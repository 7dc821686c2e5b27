// Turns records of real runs into test fixtures:
//   node scripts/run.js scripts/keep-records.ts RUN/MATRIX/CASE...
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { lastAttempt } from '../harness/model/record.ts';
import { findRuns, readRecord } from '../harness/records/reader.ts';

const RECORDS = new URL('../test/fixtures/records/', import.meta.url);

function withoutLocalPaths(json: string): string {
  return json
    .replace(/(?<= run )(\/[\w.@-]+)*\//g, '')
    .replace(/(\/[\w.@-]+)*\/etcd-repro-site-[\w-]+/g, '/site')
    .replace(/(\/[\w.@-]+)+(?=\/(linux|darwin)-(x64|arm64)\/)/g, '/cache');
}

// Logs are kept whole, so that a signature which matches too much fails a test.
for (const file of process.argv.slice(2).flatMap((it) => findRuns(it).records)) {
  const record = await readRecord(file);
  const { header } = record;
  const json = withoutLocalPaths(JSON.stringify({ header, tries: [lastAttempt(record)] }));
  const name = `format-${header.format}/${header.matrix.name}.${header.name}.json.gz`;
  writeFileSync(new URL(name, RECORDS), gzipSync(json, { level: 9 }));
  console.log(name);
}
