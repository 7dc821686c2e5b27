import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import type { ListedMember } from '../../diagnose/evidence.ts';
import { LINE_FORMAT } from '../../etcd/log-lines.ts';
import { DecimalId, parseKeepingDigits } from '../../etcd/member-json.ts';
import { idFromDecimal } from '../../model/member.ts';
import { at, ReproError } from '../../util/errors.ts';
import { readText } from '../../util/text.ts';

const LIMIT_BYTES = 256 * 1024;
const WANTED = 'give the output of `etcdctl member list`, in any of its forms';

/** Reads what `etcdctl member list` printed. A prompt or a warning among it does no harm. */
export async function readMemberList(file: string): Promise<ListedMember[]> {
  const members = parseMemberList(file, await readText(file, LIMIT_BYTES));
  if (members.length === 0) throw new ReproError(at({ file }, `lists no member: ${WANTED}`));
  return members;
}

export function parseMemberList(file: string, text: string): ListedMember[] {
  if (/^\s*"PeerURL" : /m.test(text)) return fromFields(file, text);
  return /"(members|peerURLs)"\s*:/.test(text) ? fromJson(file, text) : fromRows(file, text);
}

/** `-w fields`: a line for each value. */
function fromFields(file: string, text: string): ListedMember[] {
  const blocks = text.split(/^\s*"ID" : /m).slice(1);
  const hasRoles = text.includes('"IsLearner"');
  return blocks.map((block) => {
    const [, decimal, hex] = /^(?:(\d{1,20})|"?([0-9a-f]{1,16})"?)\s*$/m.exec(block) ?? [];
    const learner = /"IsLearner" : (true|false)/.exec(block)?.[1];
    if (!(decimal ?? hex) || (hasRoles && !learner))
      throw new ReproError(at({ file }, `is cut short: ${WANTED}`));
    return {
      id: decimal ? idFromDecimal(decimal) : fromHex(hex ?? ''),
      learner: learner === undefined ? undefined : learner === 'true',
      peerUrls: [...block.matchAll(/"PeerURL" : "(.*)"/g)].map(([, url = '']) => url),
      isStarted: !block.includes('"Name" : ""'),
      name: /"Name" : "(.*)"/.exec(block)?.[1],
      clientUrls: [...block.matchAll(/"ClientURL" : "(.*)"/g)].map(([, url = '']) => url),
    };
  });
}

/** The id that begins a row: of the simple form, of a table with any border, or of the v2 API's form. */
const ROW =
  /^[\s|│"]*([0-9a-f]{1,16})["\s]*(?:[,|│]["\s]*(?:un)?started\b|(?:\[unstarted\])?: \w+=)/i;

const LOOKS_LIKE_A_ROW = /^[\s|│"]*[0-9a-f]{12,16}\b|[,|│]\s*(un)?started\s*[,|│]/i;
const LEARNER_COLUMN = /[,|│]["\s]*(true|false)["\s,;|│]*$/i;

/** A row that went unnoticed would make a zombie of a member, and a cut one a voter of a learner. */
function fromRows(file: string, text: string): ListedMember[] {
  const lines = stripVTControlCharacters(text).split('\n');
  const hasLearnerColumn = lines.some((it) => ROW.test(it) && LEARNER_COLUMN.test(it));
  return lines.flatMap((row, index) => {
    const [id, learner] = [ROW.exec(row)?.[1], LEARNER_COLUMN.exec(row)?.[1]];
    if (id && (learner || !hasLearnerColumn)) {
      // The peer URLs come first, and then the client URLs. Their commas have no space after them.
      const [peerUrls = [], clientUrls = []] = [...row.matchAll(/\w+:\/\/[^\s|│"]*[^\s|│",]/g)].map(
        ([urls]) => urls.split(','),
      );
      const name = /(?:started["\s]*[,|│]["\s]*|: name=)([^\s,|│"]*)/i.exec(row)?.[1];
      const role = learner === undefined ? undefined : learner.toLowerCase() === 'true';
      return {
        id: fromHex(id),
        name,
        learner: role,
        peerUrls,
        clientUrls,
        isStarted: !/unstarted/i.test(row),
      };
    }
    // A log line may begin with a time in milliseconds, which looks like an id.
    if (!id && (!LOOKS_LIKE_A_ROW.test(row) || LINE_FORMAT.test(row))) return [];
    const cause = id
      ? 'is cut short: it does not end in true or false, as the other rows do'
      : "does not begin with a member's id and status";
    throw new ReproError(at({ file, line: index + 1 }, cause));
  });
}

export function fromHex(id: string): string {
  return BigInt(`0x${id}`).toString(16);
}

const JsonMember = z.looseObject({
  ID: z.string().optional(),
  id: z.string().optional(),
  name: z.string().optional(),
  peerURLs: z.array(z.string()).nullish(),
  clientURLs: z.array(z.string()).nullish(),
  isLearner: z.boolean().optional(),
});
/** etcdctl and the gateway wrap the list; a peer port gives it bare. */
const JsonList = z.union([
  z.array(JsonMember),
  z.object({ members: z.array(JsonMember) }).transform((it) => it.members),
]);

/** From the line that opens it to the last line that closes something, less etcdctl's warnings. */
export function jsonIn(text: string): string {
  const lines = text
    .split('\n')
    .map((it) => it.trim())
    .filter((it) => !it.startsWith('{"level":'));
  const first = lines.findIndex((it) => /^(\[ ?)?\{|^\[$/.test(it));
  return lines.slice(first, lines.findLastIndex((it) => /[\]}]$/.test(it)) + 1).join('\n');
}

function fromJson(file: string, text: string): ListedMember[] {
  let members;
  try {
    members = JsonList.parse(parseKeepingDigits(jsonIn(text))).map((it) => ({
      ...it,
      id: it.ID ?? it.id ?? '',
    }));
  } catch {
    throw new ReproError(at({ file }, `is cut short, or is other JSON: ${WANTED}`));
  }
  const ids = members.map((it) => it.id);
  // `--hex` prints ids in hex, and a whole list of those with no letter in it does not happen.
  const isHex = ids.every((id) => /^[0-9a-f]{1,16}$/.test(id)) && /[a-f]/.test(ids.join());
  if (!isHex && (ids.some((id) => !DecimalId.safeParse(id).success) || areRounded(ids))) {
    const cause = 'has ids that are missing, or were rounded by a JSON tool such as jq';
    throw new ReproError(at({ file }, `${cause}: give the simple form of the list`));
  }
  // JSON leaves out what is false, but with `--hex` etcdctl leaves the role out altogether.
  const hasRoles = !isHex || members.some((it) => it.isLearner !== undefined);
  return members.map(({ id, name, peerURLs, clientURLs, isLearner = false }) => ({
    id: isHex ? fromHex(id) : idFromDecimal(id),
    learner: hasRoles ? isLearner : undefined,
    peerUrls: peerURLs ?? [],
    isStarted: Boolean(name),
    name,
    clientUrls: clientURLs ?? [],
  }));
}

/** Whether all are spelt just as a double prints, as about one true id in a thousand is. */
export function areRounded(ids: string[]): boolean {
  return ids.some((id) => id.length > 17) && ids.every((id) => String(Number(id)) === id);
}
