import { SIGNATURES } from '../../checks/signatures/index.ts';
import { readLogFile, type Start } from '../../etcd/offline/log-file.ts';
import type { InspectedLog, InspectionFinding } from '../../model/inspection.ts';
import { count, unique } from '../../model/words.ts';
import { evidenceOf, findingOf } from './findings.ts';

export async function inspectLog(
  file: string,
): Promise<{ log: InspectedLog; findings: InspectionFinding[] }> {
  const { lines, writers } = await readLogFile(file);
  const versions = unique(writers.flat().flatMap((it) => it.version ?? []));
  return {
    log: { file, lines, versions },
    findings: writers.flatMap((it) => findingsIn(file, it)),
  };
}

/** As in a run, a signature sees one start at a time: a restart replays and logs old entries. */
function findingsIn(file: string, starts: Start[]): InspectionFinding[] {
  return SIGNATURES.flatMap((signature) => {
    for (const [since, { lines }] of starts.toReversed().entries()) {
      const sighting = signature.match(evidenceOf({ logs: lines }));
      if (!sighting) continue;
      const later = `The member has started ${count(since, 'time')} since, and has not shown it again.`;
      const facts = since > 0 ? [...sighting.facts, later] : sighting.facts;
      return findingOf(signature.bug, file, { ...sighting, facts });
    }
    return [];
  });
}
