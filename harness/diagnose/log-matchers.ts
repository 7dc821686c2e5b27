// Finds in a log the problems that are no bug of etcd's.
import { releaseOf, seenInLog } from '../checks/in-log.ts';
import type { Signature, Suspicion } from '../checks/signature.ts';
import { GATES, respell } from '../config/spellings.ts';
import { LINE_FORMAT } from '../etcd/log-lines.ts';
import type { LogLine } from '../model/evidence.ts';
import type { Match } from '../model/verdict.ts';
import { minorOf } from '../model/version.ts';
import { isIn, LATEST, takesFlag } from '../model/version-table.ts';
import { type LogError, SERVING } from './log-errors/log-error.ts';
import { LOG_ERRORS } from './log-errors/log-errors.ts';
import { alarmOf } from './problems.ts';

/** The part of a signature that finds its bug in a log. */
export type LogMatcher = Pick<Signature, 'bug' | 'inLog' | 'phrases' | 'suspectInLog'> &
  Pick<LogError, 'isConsequence'>;

/** etcd quotes a client's keys in these lines, and a key may hold any words. */
const QUOTES_A_REQUEST =
  /request took too long|took too long \(|"(request|request content|detail)": ?"|[Tt]race\[\d+\]/;

/** Other programs' lines in a journal speak of full disks and bad certificates too. A pasted message has no time. */
const MAY_BE_ETCDS = /etcd|raft|panic|fatal|"level"|^(?!.*\d\d:\d\d:\d\d)/i;

const RAISED =
  /["\t]alarm raised["\t]|alarm \w+ raised by peer|due to an alarm|\/health error; ALARM/;
const NOSPACE = /exceeded backend quota|etcdserver: (mvcc: database space exceeded|no space)/;
const CORRUPT = /etcdserver: corrupt cluster/;
/** From 3.6 a member does not log the end of an alarm. Under CORRUPT, no request gets as far as these. */
const NOT_UNDER_CORRUPT =
  /compact tree index|"error": ?"(etcdserver: key not found|lease already exists)"/;

export const PROBLEMS_IN_LOGS: LogMatcher[] = [
  {
    bug: {
      id: 'unknown-flag',
      title: 'etcd does not start, since it was given a flag that it does not have',
      workarounds: ['Edit the flags. `rehearse --config` lists all the edits that a path needs.'],
    },
    inLog: unknownFlag,
  },
  { bug: alarmOf('CORRUPT'), inLog: (logs) => alarmIn(notDisarmed(logs, 'CORRUPT'), 'CORRUPT') },
  { bug: alarmOf('NOSPACE'), inLog: fullDatabase, suspectInLog: defragmentedSince },
  ...LOG_ERRORS.map(matcherOf),
];

function matcherOf(error: LogError): LogMatcher {
  const { bug, summary, doubt, isConsequence } = error;
  if (doubt) {
    const suspectInLog = (logs: LogLine[]): Suspicion | undefined => {
      const line = standingLines(error, logs).at(-1);
      return line && { line, doubt: doubt.why, bring: doubt.bring };
    };
    return { bug, isConsequence, suspectInLog };
  }
  const inLog = (logs: LogLine[]): Match | undefined => {
    const lines = standingLines(error, logs);
    const cited = lines.filter((_, index) => index === 0 || index === lines.length - 1);
    return cited.length > 0 ? seenInLog(summary, suspectsIn(error, logs), cited) : undefined;
  };
  return { bug, isConsequence, inLog };
}

/** The error's lines since it was last seen to be over, if there are enough of them. */
function standingLines(error: LogError, logs: LogLine[]): LogLine[] {
  const { says, endedBy = SERVING, times = 1, unlessWith } = error;
  const isSaid = ({ text }: LogLine) =>
    says.test(text) &&
    (LINE_FORMAT.test(text) || MAY_BE_ETCDS.test(text)) &&
    !QUOTES_A_REQUEST.test(text);
  const end = logs.findLastIndex((it) => endedBy.test(it.text));
  const lines = logs.slice(end + 1).filter(isSaid);
  const isInnocent = unlessWith && logs.some((it) => unlessWith.test(it.text));
  return lines.length >= times && !isInnocent ? lines : [];
}

function suspectsIn({ suspects = [] }: LogError, logs: LogLine[]): string[] {
  const version = releaseOf(logs)?.value;
  return suspects
    .filter((it) => version && isIn(version, it.releases))
    .map(
      ({ bug }) =>
        `On ${version ?? ''}, the known bug ${bug.id} is a suspect. It is fixed in ${bug.fixed ?? ''}.`,
    );
}

/** A restart does not log the alarm again, so a refused write may be its only sign. */
function notDisarmed(logs: LogLine[], type: 'NOSPACE' | 'CORRUPT'): LogLine | undefined {
  const [refusal, other] = type === 'NOSPACE' ? [NOSPACE, 'CORRUPT'] : [CORRUPT, 'NOSPACE'];
  const isRaised = (text: string) =>
    RAISED.test(text) && text.includes('CORRUPT') === (type === 'CORRUPT');
  const isDisarmed = (text: string) =>
    (text.includes('alarm disarmed') && !text.includes(other)) ||
    (type === 'CORRUPT' && NOT_UNDER_CORRUPT.test(text));
  const last = logs.findLast(
    ({ text }) => refusal.test(text) || isRaised(text) || isDisarmed(text),
  );
  return last && !isDisarmed(last.text) ? last : undefined;
}

function alarmIn(line: LogLine | undefined, type: string): Match | undefined {
  return line && seenInLog(`a ${type} alarm is raised, and not disarmed`, [], [line]);
}

function fullDatabase(logs: LogLine[]): Match | undefined {
  return defragmentedSince(logs) ? undefined : alarmIn(notDisarmed(logs, 'NOSPACE'), 'NOSPACE');
}

/** Only some releases log that an alarm was disarmed. In the others, the repair is all that shows. */
function defragmentedSince(logs: LogLine[]): Suspicion | undefined {
  const line = notDisarmed(logs, 'NOSPACE');
  const logsAlarms = logs.some((it) => it.text.includes('alarm raised'));
  const isRepaired = logs.some(
    (it) => line && it.number > line.number && /finished defragment/.test(it.text),
  );
  if (!line || logsAlarms || !isRepaired) return undefined;
  const doubt =
    'The member has been defragmented since, but this log does not say whether the alarm was disarmed.';
  return { line, doubt, bring: 'the output of `etcdctl endpoint status`' };
}

function unknownFlag(logs: LogLine[]): Match | undefined {
  const pattern = /flag provided but not defined: -+([\w-]+)/;
  const served = logs.findLastIndex((it) => SERVING.test(it.text));
  const line = logs.slice(served + 1).find((it) => pattern.test(it.text));
  const name = line && pattern.exec(line.text)?.[1];
  if (!name) return undefined;
  return seenInLog(`etcd does not know --${name}`, [adviceOnFlag(name)], [line]);
}

function adviceOnFlag(name: string): string {
  const releasesWithFlag = LATEST.filter((it) => takesFlag(it, name));
  const firstWithout = LATEST[LATEST.indexOf(releasesWithFlag.at(-1) ?? '') + 1];
  if (releasesWithFlag.length === 0 || releasesWithFlag.length === LATEST.length)
    return 'Check its spelling.';
  if (!firstWithout)
    return `It came with ${minorOf(releasesWithFlag[0] ?? '')}, so this etcd is older than that.`;
  const successor = respell(
    { name, value: 'true', form: 'flag', written: name, line: 0 },
    firstWithout,
  );
  const dropped = `etcd ${minorOf(firstWithout)} dropped it.`;
  if (!successor) return `${dropped} Remove it: nothing takes its place.`;
  const value = successor.name === GATES ? `=${successor.value}` : '';
  return `${dropped} Use --${successor.name}${value} in its place.`;
}
