// Errors of a member's database, its raft log and its disk.
import { alarmListBreaksRestart } from '../../checks/signatures/alarm-list-breaks-restart.ts';
import { deniedWriteBreaksRestart } from '../../checks/signatures/denied-write-breaks-restart.ts';
import { DIVERGED, REPLACE } from '../problems.ts';
import { type LogError, problem } from './log-error.ts';

const NEW_DATA = /\bstarting (local )?member|finished applying incoming snapshot|applied snapshot/;

const REPLACE_OR_RESTORE = [
  `If the other members have a quorum, keep a copy of this member's data. Then ${REPLACE}.`,
  'If they have none, or it is the only member, restore a backup.',
];

const DB_DAMAGED = problem(
  'db-damaged',
  'The database file is damaged',
  'A failing disk does this, as does a loss of power on storage that does not honour fsync.',
  ...REPLACE_OR_RESTORE,
);

export const STORAGE: LogError[] = [
  {
    bug: problem(
      'db-behind-snapshot',
      'The database is missing, or is older than the last raft snapshot',
      'The log before that snapshot is gone, so the member cannot catch up by itself. A disk that lost writes in a crash does this, as does deleting or replacing the `db` file alone.',
      ...REPLACE_OR_RESTORE,
    ),
    says: /failed to find database snapshot file|failed to recover v3 backend from snapshot|recovering backend from snapshot error|database file \(.*\) (of the backend is missing|does not match with snapshot)/,
    summary: 'the member cannot start, since its database is behind its raft snapshot',
    suspects: [alarmListBreaksRestart, deniedWriteBreaksRestart],
  },
  {
    bug: problem(
      'wal-damaged',
      'The write-ahead log or a raft snapshot is damaged or incomplete',
      'A crash on a disk that does not honour fsync does this, as does deleting files under `member/`.',
      ...REPLACE_OR_RESTORE,
    ),
    says: /(wal|walpb|snap): crc mismatch|wal: (file not found|file sequence numbers|snapshot not found|snapshot mismatch|slice bounds out of range|conflicting metadata)|max entry size limit exceeded|unexpected block type|cannot be repaired|failed to repair WAL|state\.commit \d+ is out of range/,
    summary: 'the member cannot read its raft log',
  },
  {
    bug: DB_DAMAGED,
    says: /invalid database|checksum error|freepages: failed to get all reachable pages|invalid freelist page|file size too small|failed to unmarshal mvccpb/,
    summary: 'the member cannot read its database',
  },
  {
    bug: DB_DAMAGED,
    says: /page \d+ already freed|invalid page type|Page expected to be|failed to find revision pair|range cannot find rev|signal SIGBUS/,
    summary: 'the member cannot read a part of its database',
    // The member serves again until it next meets the damaged page.
    endedBy: NEW_DATA,
  },
  {
    bug: DIVERGED,
    says: /found data inconsistency with peers|found different hash values from remote peer|mismatched hashes|found hash mismatch|compaction hash mismatch|same compact revision then hashes must match/,
    summary: "etcd's own check found that members' hashes differ",
    // A member that has diverged still serves. It takes a check that passes, or new data.
    endedBy: new RegExp(
      `corruption checking passed|successfully checked hash on whole cluster|${NEW_DATA.source}`,
    ),
  },
  {
    bug: problem(
      'disk-full',
      "The member's disk is full",
      'etcd stops when it cannot write its log or its database. This is the file system, and not the quota.',
      'Free or add space without deleting anything under `member/`, and start the member again.',
    ),
    says: /no space left on device|disk quota exceeded/,
    summary: 'a write failed for want of space',
  },
  {
    bug: problem(
      'disk-failing',
      "The member's disk is read-only, or gives errors",
      'The kernel remounts a file system read-only after errors, and a volume may also be mounted that way.',
      `Look at \`dmesg\` and at the mount. If the disk has failed, change it, and then ${REPLACE}.`,
    ),
    says: /read-only file system|input\/output error/,
    summary: 'the disk refused a read or a write',
  },
  {
    bug: problem(
      'data-dir-in-use',
      'Another process holds the data directory',
      'An earlier etcd is still running, or two services use one directory.',
      'Find the process with `fuser -v DATA_DIR/member/snap/db`, and stop it.',
    ),
    // `failed to lock file` is harmless: the purge of old WAL files has met one that is still in use.
    says: /^(?!.*failed to lock file).*file already locked|db file is flocked by another process|another etcd process is using/,
    summary: 'the member waits for a lock on its data',
  },
];
