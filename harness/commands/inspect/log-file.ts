import { stripVTControlCharacters } from 'node:util';
import type { LogLine } from '../../model/evidence.ts';
import { releaseIn, type Version } from '../../model/version.ts';
import { at, ReproError } from '../../util/errors.ts';
import { readLines } from '../../util/text.ts';
import { Digest } from './digest.ts';

const LONGEST_LINE = 4096;
const MOST_WRITERS = 50;

/** etcd's text, JSON and console formats, its lines in a journal, and its errors as others quote them. */
const FROM_ETCD =
  /\d [CEWNIDT] \| [\w/.-]+: |"caller": ?"[\w/@.-]+\.go:\d+"|\t[\w/@.-]+\.go:\d+\t|etcd[\w-]*\[\d+\]: |^raft20\d\d\/|\b(etcdserver|rafthttp|membership): |"(local-member|remote-peer|cluster)-id"|go\.etcd\.io\//;
/** The first line that a process logs: from 3.5, and before it. */
const BEGINNING = /\bRunning: ["\t]|\betcd Version: /;
/** Who wrote a line, where one file mixes several: by docker compose, kubectl --prefix or syslog. */
const WRITER = /^([\w.-]+) +\| |^\[(pod\/[^\]]+)\] |^[^{|]{8,40}? ([\w.-]+) [\w.-]+\[\d+\]: /;
/** Docker's json-file driver and `journalctl -o json` quote each line. */
const WRAPPED = /^\{(?:"log"|.*?"MESSAGE") ?: ?"((?:[^"\\]|\\.)*)/;

/** What one etcd process logged, from its start to its end, less the middle of what it repeated. */
export interface Start {
  version?: Version;
  lines: LogLine[];
}

export interface LogFile {
  lines: number;
  /** For each member that wrote to the file, its latest starts in order. */
  writers: Start[][];
}

/** Streams a log of any size. Any prefix before etcd's own text, and any cut line, does no harm. */
export async function readLogFile(file: string): Promise<LogFile> {
  const digests = new Map<string, Digest>();
  let [number, isEtcds] = [0, false];
  for await (const line of readLines(file, LONGEST_LINE)) {
    number++;
    const text = unwrap(line);
    isEtcds ||= FROM_ETCD.test(text);
    const [, service, pod, host] = WRITER.exec(text) ?? [];
    const writer = service ?? pod ?? host;
    const named = writer ? `${file} (${writer})` : file;
    const member = digests.has(named) || digests.size < MOST_WRITERS ? named : file;
    const digest = digests.get(member) ?? new Digest();
    digests.set(member, digest);
    if (BEGINNING.test(text)) digest.restart();
    digest.add({ member, number, text });
  }
  if (!isEtcds) {
    const cause = "is text, and no line of it is etcd's (a member list goes with --members)";
    throw new ReproError(at({ file }, number === 0 ? 'is empty' : cause));
  }
  const toStart = (lines: LogLine[]): Start => ({
    version: lines.map((it) => releaseIn(it.text)).find(Boolean),
    lines,
  });
  return { lines: number, writers: [...digests.values()].map((it) => it.starts().map(toStart)) };
}

function unwrap(line: string): string {
  const quoted = WRAPPED.exec(line)?.[1];
  // The line may be cut anywhere, so it cannot go to a JSON parser.
  const text = quoted?.replace(/\\(u[0-9a-f]{4}|.)/g, unescape).trimEnd() ?? line;
  return text.includes('\u001b') ? stripVTControlCharacters(text) : text;
}

function unescape(_: string, escape: string): string {
  if (escape.length > 1) return String.fromCharCode(parseInt(escape.slice(1), 16));
  return { n: '\n', r: '\r', t: '\t' }[escape] ?? escape;
}
