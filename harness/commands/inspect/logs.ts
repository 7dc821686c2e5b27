import type { Signature } from '../../checks/signature.ts';
import { SIGNATURES } from '../../checks/signatures/index.ts';
import { unique } from '../../util/lists.ts';
import { count } from '../../util/wording.ts';
import { findingOf, type InspectedLog, type Inspection } from './inspection.ts';
import { readLogFile, type Start } from './log-file.ts';

export async function inspectLog(
  file: string,
): Promise<{ log: InspectedLog } & Pick<Inspection, 'findings' | 'past'>> {
  const { lines, writers } = await readLogFile(file);
  const versions = unique(writers.flat().flatMap((it) => it.version ?? []));
  const seen = writers.flatMap((starts) =>
    SIGNATURES.flatMap((it) => lastSeen(it, file, starts) ?? []),
  );
  return {
    log: { file, lines, versions },
    findings: seen.filter((it) => it.stands).map((it) => it.finding),
    past: seen.filter((it) => !it.stands).map((it) => it.finding),
  };
}

/** As in a run, a signature sees one start at a time: a restart replays and logs old entries. */
function lastSeen(signature: Signature, file: string, starts: Start[]) {
  const matchIn = (some: Start[]) => signature.inLog?.(some.flatMap((it) => it.lines));
  const index = starts.findLastIndex((start) => matchIn([start]));
  const match = index < 0 ? undefined : matchIn(starts.slice(index, index + 1));
  if (!match) return undefined;
  const since = starts.length - 1 - index;
  const later = since > 0 ? [`The member has started ${count(since, 'time')} since.`] : [];
  return {
    finding: findingOf(signature.bug, file, { ...match, facts: [...match.facts, ...later] }),
    // A crash still wants a remedy after a rollback. A cluster version that has risen does not.
    stands: matchIn(starts.slice(index)) !== undefined,
  };
}
