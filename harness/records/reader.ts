import { realpathSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import {
  type Attempt,
  type CaseRecord,
  RECORD_FORMAT,
  RecordEvent,
  RecordHeader,
} from '../model/record.ts';
import { Part, StoredConclusion } from '../model/results.ts';
import { at, codeOf, type Place, ReproError } from '../util/errors.ts';
import { unreadable } from '../util/file-errors.ts';
import { digestOf } from '../util/hash.ts';
import { unique } from '../util/lists.ts';
import { walk } from '../util/walk.ts';
import { migrate, OldEvent, OldHeader, type OldRecord } from './format-2.ts';
import { DRAFTS, EVENTS_FILE, logFile, REPORT_FILES } from './layout.ts';
import { filesWrittenIn, MANIFEST } from './manifest.ts';

type StoredEvent = OldRecord['tries'][number]['events'][number];

/**
 * The records and the `results.json` files in a folder at any depth, or the record that is named.
 * `killed` has the folders of runs that never wrote their results.
 */
export function findRuns(path: string): { records: string[]; results: string[]; killed: string[] } {
  try {
    if (!statSync(path).isDirectory())
      return { records: [realpathSync(path)], results: [], killed: [] };
    const files = [...walk(realpathSync(path), { skip: (it) => it.name === DRAFTS })].filter(
      (it) => !it.isFolder,
    );
    const named = (name: string): string[] =>
      files.filter((it) => it.name === name).map((it) => it.path);
    // However else a run ends, it writes its results.
    const killed = named(MANIFEST)
      .map((it) => dirname(it))
      .filter((it) => !filesWrittenIn(it)?.includes(REPORT_FILES.results));
    return { records: named(EVENTS_FILE), results: named(REPORT_FILES.results), killed };
  } catch (error) {
    throw unreadable(path, error);
  }
}

export async function readRecord(file: string): Promise<CaseRecord> {
  return (await readWithId(file)).record;
}

/** The id is the same for every copy of the record, in every release: merged runs store it. */
export async function readWithId(file: string): Promise<{ record: CaseRecord; id: () => string }> {
  const lines = await linesOf(file).catch((error: unknown) => {
    throw unreadable(file, error);
  });
  const place = { file, line: 1 };
  const { format } = parseLine(z.object({ format: z.number() }), lines[0] ?? '', place);
  if (format > RECORD_FORMAT) {
    const cause = `record format ${format} is newer than this release reads (${RECORD_FORMAT}): upgrade etcd-upgrade-repro`;
    throw new ReproError(at(place, cause));
  }
  if (format === RECORD_FORMAT) {
    const record = await parseRecord(file, lines, RecordHeader, RecordEvent);
    return { record, id: () => idOf(record) };
  }
  const old = await parseRecord(file, lines, OldHeader, OldEvent);
  return { record: migrate(old), id: () => idOf(old) };
}

function idOf({ header, tries }: OldRecord): string {
  return digestOf(JSON.stringify([{ ...header, repeat: 0 }, tries.map((it) => it.events)]));
}

async function parseRecord<Header, Event extends StoredEvent>(
  file: string,
  [first = '', ...rest]: string[],
  headerSchema: z.ZodType<Header>,
  eventSchema: z.ZodType<Event>,
): Promise<{ header: Header; tries: { events: Event[]; logs: Attempt['logs'] }[] }> {
  const header = parseLine(headerSchema, first, { file, line: 1 });
  const tries: { events: Event[]; logs: Attempt['logs'] }[] = [];
  for (const [index, line] of rest.entries()) {
    // A killed run may stop in the middle of its last line.
    if (line.trim() === '' || (index === rest.length - 1 && parseJson(line) === undefined))
      continue;
    const event = parseLine(eventSchema, line, { file, line: index + 2 });
    if (event.type === 'try-started') tries.push({ events: [], logs: {} });
    tries.at(-1)?.events.push(event);
  }
  await Promise.all(tries.map((attempt, index) => readLogs(dirname(file), index + 1, attempt)));
  return { header, tries };
}

const StoredResults = Part.pick({
  interrupted: true,
  exploration: true,
  unusedBinaries: true,
}).extend({
  schema: z.literal(1),
  conclusion: StoredConclusion.optional(),
  parts: z.array(Part).optional(),
  cases: z.array(z.object({ record: z.string(), from: z.string().optional() })).catch([]),
});

/** What a run's records cannot tell, such as a rehearsal's answer. Nothing for another program's file. */
export async function readResults(
  file: string,
): Promise<(z.infer<typeof StoredResults> & { digest: string }) | undefined> {
  const text = (
    await linesOf(file).catch((error: unknown) => {
      throw unreadable(file, error);
    })
  ).join('\n');
  const value = parseJson(text);
  if (value !== undefined && !z.object({ schema: z.number() }).safeParse(value).success)
    return undefined;
  const { data } = StoredResults.safeParse(value);
  if (data) return { ...data, digest: digestOf(JSON.stringify(value)) };
  throw new ReproError(
    `${file}: it is damaged or of a later release, so its run's conclusion is unknown`,
  );
}

async function readLogs(
  folder: string,
  attemptNumber: number,
  attempt: OldRecord['tries'][number],
): Promise<void> {
  const { events } = attempt;
  const members = unique(events.flatMap((it) => (it.type === 'member-started' ? it.member : [])));
  for (const member of members.filter((it) => /^m\d+$/.test(it))) {
    const file = join(folder, logFile(attemptNumber, member));
    attempt.logs[member] = await linesOf(file).catch((error: unknown) => {
      // Verdicts rest on logs, so one may be missing only if nothing had been logged.
      const wasLogged = events.some((it) => it.type === 'observation' && it.logLines[member]);
      if (codeOf(error) === 'ENOENT' && !wasLogged) return [];
      throw unreadable(file, error);
    });
  }
}

async function linesOf(file: string): Promise<string[]> {
  const lines = (await readFile(file, 'utf8')).replace(/^\uFEFF/, '').split(/\r?\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function parseLine<T>(schema: z.ZodType<T>, line: string, place: Place): T {
  const value = parseJson(line);
  if (value === undefined)
    throw new ReproError(at(place, 'this is not a line of a record: it is not JSON'));
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [issue] = error.issues;
  throw new ReproError(
    at(
      place,
      `this is not a line of a record: ${issue?.path.join('.') ?? ''}: ${issue?.message ?? ''}`,
    ),
  );
}
