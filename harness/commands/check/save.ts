import type { LiveCluster } from '../../live/cluster.ts';
import { count } from '../../util/wording.ts';
import { writeFingerprint } from './fingerprint.ts';
import type { Examination } from './health.ts';
import { takeReading } from './reading.ts';
import { answerOf, isYes, type Question, type Ruling } from './ruling.ts';

/** Only a sound cluster is saved, since a later proof could not be worth more than its fingerprint. */
export async function saveFingerprint(
  cluster: LiveCluster,
  { view }: Examination,
  health: Ruling,
  file: string,
): Promise<Question> {
  const unsaved = `no fingerprint was saved in ${file}`;
  const question = {
    words: {
      yes: `the cluster's fingerprint is saved in ${file}`,
      no: unsaved,
      unknown: unsaved,
    },
    next: `After the change, check again with \`--since ${file}\`.`,
  };
  if (!isYes(answerOf(health))) return { ...question, ruling: {} };
  const { value, reason } = await takeReading(cluster, view);
  if (!value)
    return { ...question, ruling: { gaps: [`The data could not be read. ${reason.text}`] } };
  writeFingerprint(file, value.fingerprint);
  const { hash, counts } = value.fingerprint;
  const note = `At revision ${hash.revision} the cluster has ${count(counts.keys, 'key')}, ${count(counts.leases, 'lease')}, ${count(counts.users, 'user')} and ${count(counts.roles, 'role')}.`;
  return { ...question, ruling: { notes: [note] } };
}
