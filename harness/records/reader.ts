import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import {
  type Attempt,
  type CaseRecord,
  eventsOf,
  RECORD_FORMAT,
  RecordEvent,
  RecordHeader,
} from '../model/record.ts';
import { Conclusion } from '../model/results.ts';
import { at, codeOf, type Place, ReproError } from '../util/errors.ts';
import { unreadable } from '../util/file-errors.ts';
import { unique } from '../util/lists.ts';
import { walk } from '../util/walk.ts';
import { EVENTS_FILE, logFile, REPORT_FILES } from './layout.ts';

/** The records in a run's folder at any depth, or the one that is named. */
export function findRecords(path: string): string[] {
  let files: string[];
  try {
    files = statSync(path).isDirectory() ? recordsIn(path) : [path];
  } catch (error) {
    throw unreadable(path, error);
  }
  if (files.length === 0)
    throw new ReproError(`${path}: no ${EVENTS_FILE} is in this folder, so it is not a run`);
  return files;
}

function recordsIn(folder: string): string[] {
  return [...walk(folder)]
    .filter((it) => !it.isFolder && it.name === EVENTS_FILE)
    .map((it) => it.path);
}

export async function readRecord(file: string): Promise<CaseRecord> {
  const [first = '', ...rest] = await linesOf(file).catch((error: unknown) => {
    throw unreadable(file, error);
  });
  const { format } = parseLine(z.object({ format: z.number() }), first, { file, line: 1 });
  if (format > RECORD_FORMAT) {
    const cause = `record format ${format} is newer than this release reads (${RECORD_FORMAT}): upgrade etcd-upgrade-repro`;
    throw new ReproError(at({ file, line: 1 }, cause));
  }
  const header = parseLine(RecordHeader, first, { file, line: 1 });

  const tries: Attempt[] = [];
  for (const [index, line] of rest.entries()) {
    // A killed run may stop in the middle of its last line.
    if (line.trim() === '' || (index === rest.length - 1 && parseJson(line) === undefined))
      continue;
    const event = parseLine(RecordEvent, line, { file, line: index + 2 });
    if (event.type === 'try-started') tries.push({ events: [], logs: {} });
    tries.at(-1)?.events.push(event);
  }
  await Promise.all(tries.map((attempt, index) => readLogs(dirname(file), index + 1, attempt)));
  return { header, tries };
}

/** What `rehearse`, `bisect` or `explore` concluded from a run, which its records cannot tell. */
export async function readConclusion(folder: string): Promise<Conclusion | undefined> {
  const results = await readFile(join(folder, REPORT_FILES.results), 'utf8').catch(() => '');
  return z.object({ conclusion: Conclusion }).safeParse(parseJson(results)).data?.conclusion;
}

async function readLogs(folder: string, attemptNumber: number, attempt: Attempt): Promise<void> {
  const members = unique(eventsOf(attempt, 'member-started').map((it) => it.member));
  for (const member of members.filter((it) => /^m\d+$/.test(it))) {
    const file = join(folder, logFile(attemptNumber, member));
    attempt.logs[member] = await linesOf(file).catch((error: unknown) => {
      // Verdicts rest on logs, so one may be missing only if nothing had been logged.
      const wasLogged = eventsOf(attempt, 'observation').some((it) => it.logLines[member]);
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
