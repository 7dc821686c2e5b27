// Turns records of real runs into test fixtures:
//   node scripts/run.js scripts/keep-records.ts [--whole-logs] RUN/MATRIX/CASE...
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { judge } from '../harness/checks/judge.ts';
import { type CaseRecord, lastAttempt } from '../harness/model/record.ts';
import { findRecords, readRecord } from '../harness/records/reader.ts';

const RECORDS = new URL('../test/fixtures/records/', import.meta.url);

/** Empties the log lines that no finding cites. Every line keeps its number. */
function trim(record: CaseRecord): CaseRecord {
  const cited = judge(record).timeline.flatMap((finding) => finding.logs);
  const { events, logs } = lastAttempt(record);
  const trimmed = Object.entries(logs).map(([member, lines]): [string, string[]] => [
    member,
    lines.map(
      (_, index) => cited.find((it) => it.member === member && it.number === index + 1)?.text ?? '',
    ),
  ]);
  return { header: record.header, tries: [{ events, logs: Object.fromEntries(trimmed) }] };
}

function withoutLocalPaths(json: string): string {
  return json
    .replace(/(?<= run )(\/[\w.@-]+)*\//g, '')
    .replace(/(\/[\w.@-]+)*\/etcd-repro-site-[\w-]+/g, '/site')
    .replace(/(\/[\w.@-]+)+(?=\/(linux|darwin)-(x64|arm64)\/)/g, '/cache');
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'whole-logs': { type: 'boolean' } },
});
for (const file of positionals.flatMap(findRecords)) {
  const record = await readRecord(file);
  const json = withoutLocalPaths(JSON.stringify(values['whole-logs'] ? record : trim(record)));
  const name = `${record.header.matrix.name}.${record.header.name}.json.gz`;
  writeFileSync(new URL(name, RECORDS), gzipSync(json, { level: 9 }));
  console.log(name);
}
