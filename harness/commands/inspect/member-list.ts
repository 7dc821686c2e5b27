import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { DecimalId, parseKeepingDigits } from '../../etcd/member-json.ts';
import { idFromDecimal, type MemberEntry } from '../../model/member.ts';
import { at, ReproError } from '../../util/errors.ts';
import { readText } from '../../util/text.ts';

const LIMIT_BYTES = 256 * 1024;
const WANTED = 'give the output of `etcdctl member list`, in simple, table or JSON form';

/** What a member list is needed for. */
export type ListedMember = Pick<MemberEntry, 'id' | 'learner'>;

/** Reads what `etcdctl member list` printed. A prompt or a warning among it does no harm. */
export async function readMemberList(file: string): Promise<ListedMember[]> {
  const text = await readText(file, LIMIT_BYTES);
  const members = /"(members|peerURLs)"\s*:/.test(text)
    ? fromJson(file, text)
    : fromRows(file, text);
  if (members.length === 0) throw new ReproError(at({ file }, `lists no member: ${WANTED}`));
  return members;
}

/** The id that begins a row: of the simple form, of a table with any border, or of the v2 API's form. */
const ROW =
  /^[\s|│"]*([0-9a-f]{1,16})["\s]*(?:[,|│]["\s]*(?:un)?started\b|(?:\[unstarted\])?: \w+=)/i;

const LOOKS_LIKE_A_ROW = /^[\s|│"]*[0-9a-f]{12,16}\b|[,|│]\s*(un)?started\s*[,|│]/i;
const LEARNER_COLUMN = /[,|│]["\s]*(true|false)["\s|│]*$/i;

/** A row that went unnoticed would make a zombie of a member, and a cut one a voter of a learner. */
function fromRows(file: string, text: string): ListedMember[] {
  const lines = stripVTControlCharacters(text).split('\n');
  const hasLearnerColumn = lines.some((it) => ROW.test(it) && LEARNER_COLUMN.test(it));
  return lines.flatMap((row, index) => {
    const [id, learner] = [ROW.exec(row)?.[1], LEARNER_COLUMN.exec(row)?.[1]];
    if (id && (learner || !hasLearnerColumn)) {
      return { id: fromHex(id), learner: learner?.toLowerCase() === 'true' };
    }
    if (!id && !LOOKS_LIKE_A_ROW.test(row)) return [];
    const cause = id
      ? 'is cut short: it does not end in true or false, as the other rows do'
      : "does not begin with a member's id and status";
    throw new ReproError(at({ file, line: index + 1 }, cause));
  });
}

function fromHex(id: string): string {
  return BigInt(`0x${id}`).toString(16);
}

const JsonMember = z.looseObject({
  ID: z.string().optional(),
  id: z.string().optional(),
  isLearner: z.boolean().default(false),
});
/** etcdctl and the gateway wrap the list; a peer port gives it bare. */
const JsonList = z.union([
  z.array(JsonMember),
  z.object({ members: z.array(JsonMember) }).transform((it) => it.members),
]);

/** From the line that opens it to the last line that closes something, less etcdctl's warnings. */
function jsonIn(text: string): string {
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
  return members.map(({ id, isLearner }) => ({
    id: isHex ? fromHex(id) : idFromDecimal(id),
    learner: isLearner,
  }));
}

/** Whether all are spelt just as a double prints, as about one true id in a thousand is. */
function areRounded(ids: string[]): boolean {
  return ids.some((id) => id.length > 17) && ids.every((id) => String(Number(id)) === id);
}
