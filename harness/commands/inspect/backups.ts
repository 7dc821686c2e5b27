import { SIGNATURES } from '../../checks/signatures/index.ts';
import { hasChecksum, verifyChecksum } from '../../etcd/disk/checksum.ts';
import { readRaftHistory, storeIn } from '../../etcd/disk/data-dir.ts';
import { readStore } from '../../etcd/disk/store.ts';
import { unreadable } from '../../util/file-errors.ts';
import { unique } from '../../util/lists.ts';
import { doubtsAbout } from './doubts.ts';
import type { Input } from './inputs.ts';
import {
  type Doubt,
  findingOf,
  type InspectedMember,
  type InspectedStore,
  type InspectionFinding,
} from './inspection.ts';
import type { ListedMember } from './member-list.ts';
import { establishMembers, standing, type StoreWithHistory } from './witnesses.ts';

/** About a second's reading. */
const CHECKSUM_UNASKED_BYTES = 256 * 1024 * 1024;

export type OpenedBackup = StoreWithHistory & Pick<InspectedStore, 'kind' | 'checksum'>;

export async function openBackup(
  { kind, path: file }: Input,
  checksum?: boolean,
): Promise<OpenedBackup> {
  try {
    if (kind === 'data-folder') {
      const database = storeIn(file) ?? file;
      const store = readStore(database);
      return { file, kind, store, history: readRaftHistory(database, store.index) };
    }
    const store = readStore(file);
    if (!hasChecksum(file, store)) return { file, kind: 'database', store };
    const verifies = checksum ?? store.fileBytes <= CHECKSUM_UNASKED_BYTES;
    if (verifies) await verifyChecksum(file, store);
    return { file, kind: 'snapshot', store, checksum: verifies ? 'matches' : 'skipped' };
  } catch (error) {
    throw unreadable(file, error);
  }
}

export function inspectBackup(
  backup: OpenedBackup,
  others: StoreWithHistory[],
  list: ListedMember[] | undefined,
): { store: InspectedStore; findings: InspectionFinding[]; doubts: Doubt[] } {
  const { file, kind, checksum } = backup;
  const { fileBytes: bytes, clusterVersion, storageVersion, removed } = backup.store;
  const members = establishMembers(backup, others, list);
  const store = { file, kind, bytes, checksum, clusterVersion, storageVersion, members, removed };
  return { store, findings: findingsIn(store), doubts: doubtsAbout(backup, members, list) };
}

function findingsIn({ file, members }: InspectedStore): InspectionFinding[] {
  // Names are often hosts' names, which a rehearsal's report must not show. Ids stand in for them.
  const store = members.map((it) => ({ ...it, name: it.id }));
  // Where nothing speaks against a record, it is believed.
  const roster = members
    .filter((it) => it.truly !== 'none')
    .map(({ id, learner, truly }) => ({
      member: id,
      id,
      learner: truly ? truly === 'learner' : learner,
      state: 'stopped' as const,
    }));

  return SIGNATURES.flatMap((signature) => {
    const match = signature.inStore?.({ file, store, roster });
    if (!match) return [];
    const facts = [...match.facts, ...sources(members, match.facts.join())];
    return findingOf(signature.bug, file, { ...match, facts });
  });
}

/** Which witness spoke against the records that the facts name. */
function sources(members: InspectedMember[], facts: string): string[] {
  const refuted = members.filter((it) => facts.includes(it.id) && it.truly !== standing(it));
  return unique(refuted.flatMap((it) => it.accordingTo ?? [])).map((it) => `This goes by ${it}.`);
}
