import type { LoggedStart } from '../../diagnose/evidence.ts';
import { LINE_FORMAT } from '../../etcd/log-lines.ts';
import type { LogLine } from '../../model/evidence.ts';
import { releaseIn } from '../../model/version.ts';
import { readLines } from '../../util/text.ts';
import { BoundedLog } from './bounded-log.ts';
import { JsonLineJoiner, unwrap } from './wrappers.ts';

/** A collector may put a whole log on one line. */
export const LONGEST_LINE = 256 * 1024;
/** So many characters are kept of each of etcd's own lines. */
const LONGEST_KEPT = 8192;
const MOST_WRITERS = 50;
/** A text of up to this many characters is kept whole, since it may be no log at all. */
const SHORT_TEXT = 256 * 1024;
/** The times of so many lines tell whether the file has its newest line first. */
const FIRST_LINES = 200;

/** etcd's lines in a journal, and its words as others quote them. */
const OF_ETCD =
  /etcd[\w-]*\[\d+\]: |\b(etcdserver|rafthttp|membership): |"(local-member|remote-peer|cluster)-id"|go\.etcd\.io\/|\betcd.version\b/i;
/** The first line of a process, from 3.5 and before it. */
const PROCESS_BEGINS = /\bRunning: ["\t]|\betcd Version: /;
/** An etcd inside another program has no such line, nor has 3.4 with JSON logs. */
const SERVER_BEGINS = /configuring peer listeners/;
/** Who wrote a line, where one file mixes several: by Compose, kubectl, syslog, talosctl or a field. */
const WRITER =
  /^([\w.-]+) +\| |^\[(pod\/[^\]]+)\] |^[^{|]{8,40}? ([\w.-]+) [\w.-]+\[\d+\]: |^(\d+(?:\.\d+){3}|[\w.-]+(?=: \{")): /;
const WRITER_FIELD = /"(?:_HOSTNAME|pod_name|container_name|pod|hostname|host)" ?: ?"([\w./-]+)"/;
/** A command that looks for etcd's words, as a prompt or `set -x` shows it, is not etcd saying them. */
const COMMAND = /(?:^|[:\]] )(?:\++|\S*[$#]) .*\b[ef]?grep /;
const TIME = /"ts": ?"([^"]+)"|\d{4}[-/]\d\d[-/]\d\d[ T][\d:.]+/;

export interface LogFile {
  lines: number;
  /** Whether any line is recognisably etcd's. */
  isEtcds: boolean;
  /** For each member that wrote to the file, its latest starts in order. */
  writers: LoggedStart[][];
  /** Whether it has so many starts that the oldest were not kept. */
  hasForgottenStarts: boolean;
  /** The first line of which only the beginning was read. */
  firstCutLine?: number;
  /** All of it, if it is short. */
  text?: string;
}

/** One of etcd's lines, out of whatever held it. */
interface UnwrappedLine {
  number: number;
  text: string;
  writer?: string;
}

/** Streams a log of any size. Any prefix before etcd's own text, and any cut line, does no harm. */
export async function readLogFile(path: string, name = path): Promise<LogFile> {
  const logs = new Map<string, BoundedLog>();
  const first: UnwrappedLine[] = [];
  let isReversed: boolean | undefined;
  let isEtcds = false;

  const take = ({ number, text, writer }: UnwrappedLine): void => {
    isEtcds ||= LINE_FORMAT.test(text) || OF_ETCD.test(text);
    const named = writer ? `${name} (${writer})` : name;
    const member = logs.has(named) || logs.size < MOST_WRITERS ? named : name;
    const log = logs.get(member) ?? new BoundedLog(isReversed);
    logs.set(member, log);
    if (text.includes('grep ') && COMMAND.test(text)) return;
    log.add({ member, number: isReversed ? -number : number, text }, begins(text));
  };
  const decide = (): void => {
    isReversed = isNewestFirst(first.map((it) => it.text));
    first.splice(0).forEach(take);
  };
  const joiner = new JsonLineJoiner((number, line) => {
    for (const entry of entriesIn(number, line)) {
      if (isReversed !== undefined) take(entry);
      else if (first.push(entry) === FIRST_LINES) decide();
    }
  });

  let [lines, text] = [0, ''];
  let firstCutLine: number | undefined;
  for await (const line of readLines(path, LONGEST_LINE)) {
    // A log that is copied from a web page has no-break spaces.
    joiner.add(++lines, line.replaceAll('\u00A0', ' '));
    if (line.length === LONGEST_LINE) firstCutLine ??= lines;
    if (text.length <= SHORT_TEXT) text += `${line}\n`;
  }
  joiner.end();
  if (isReversed === undefined) decide();
  const writers = [...logs.values()].map((it) => startsOf(it.starts()));
  return {
    lines,
    isEtcds,
    writers,
    hasForgottenStarts: [...logs.values()].some((it) => it.hasForgottenStarts),
    firstCutLine,
    text: text.length <= SHORT_TEXT ? text : undefined,
  };
}

/** Several in one line of the file keep their order by fractions of its number. */
function entriesIn(number: number, line: string): UnwrappedLine[] {
  const writerOf = (text: string) => WRITER.exec(text)?.slice(1).find(Boolean);
  const outer = writerOf(line);
  const field = line.startsWith('{"level"') ? undefined : WRITER_FIELD.exec(line)?.[1];
  return unwrap(line).map((text, index, all) => ({
    number: number + index / all.length,
    text: text.slice(0, LONGEST_KEPT),
    writer: outer ?? (text === line ? undefined : writerOf(text)) ?? field,
  }));
}

function begins(text: string): boolean {
  return PROCESS_BEGINS.test(text) || SERVER_BEGINS.test(text);
}

function isNewestFirst(lines: string[]): boolean {
  const times = lines.map((it) => TIME.exec(it)).flatMap((it) => (it ? (it[1] ?? it[0]) : []));
  const steps = times
    .slice(1)
    .map((time, index) => Math.sign(time.localeCompare(times[index] ?? '')));
  return steps.filter((it) => it < 0).length > 3 * steps.filter((it) => it > 0).length;
}

/** A process and the server in it are one start, though each has a first line. */
function startsOf(pieces: LogLine[][]): LoggedStart[] {
  const starts: LogLine[][] = [];
  for (const piece of pieces.filter((it) => it.length > 0)) {
    const last = starts.at(-1);
    const lacksServer =
      last &&
      PROCESS_BEGINS.test(last[0]?.text ?? '') &&
      !last.some((it) => SERVER_BEGINS.test(it.text));
    if (lacksServer && SERVER_BEGINS.test(piece[0]?.text ?? '')) last.push(...piece);
    else starts.push(piece);
  }
  return starts.map((lines) => ({
    version: lines.map((it) => releaseIn(it.text)).find(Boolean),
    isWhole: begins(lines[0]?.text ?? ''),
    lines,
  }));
}
