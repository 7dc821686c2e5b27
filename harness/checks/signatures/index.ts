import type { Version } from '../../model/version.ts';
import { isIn } from '../../model/version-table.ts';
import type { BundledSignature } from '../signature.ts';
import { addNeedsEveryMember } from './add-needs-every-member.ts';
import { alarmListBreaksRestart } from './alarm-list-breaks-restart.ts';
import { authChangeReplayed } from './auth-change-replayed.ts';
import { binaryOlderThanCluster } from './binary-older-than-cluster.ts';
import { clusterVersionHeldBack } from './cluster-version-held-back.ts';
import { compactionDropsDeletion } from './compaction-drops-deletion.ts';
import { compactionDropsRecreatedKey } from './compaction-drops-recreated-key.ts';
import { crashLowersRevision } from './crash-lowers-revision.ts';
import { crashSkipsEntry } from './crash-skips-entry.ts';
import { defragRepeatsEntries } from './defrag-repeats-entries.ts';
import { defragRevivesKeys } from './defrag-revives-keys.ts';
import { deniedWriteBreaksRestart } from './denied-write-breaks-restart.ts';
import { downgradeNeverAnswers } from './downgrade-never-answers.ts';
import { expirySkipsNewerMember } from './expiry-skips-newer-member.ts';
import { falseAlarmAfterCompaction } from './false-alarm-after-compaction.ts';
import { forcePanicsOnLearner } from './force-panics-on-learner.ts';
import { forcedStartDropsEntries } from './forced-start-drops-entries.ts';
import { fullQuotaSkipsPermissions } from './full-quota-skips-permissions.ts';
import { joinerRefusesTokens } from './joiner-refuses-tokens.ts';
import { keysOnlyDropsLease } from './keys-only-drops-lease.ts';
import { lastVoterReadsStale } from './last-voter-reads-stale.ts';
import { learnerRefusesBackup } from './learner-refuses-backup.ts';
import { learnerSurvivesForce } from './learner-survives-force.ts';
import { leaseShowsKeys } from './lease-shows-keys.ts';
import { missingConfstate } from './missing-confstate.ts';
import { negativeLeaseLost } from './negative-lease-lost.ts';
import { negativeWatchDropsEvents } from './negative-watch-drops-events.ts';
import { nestedPutSkipsQuota } from './nested-put-skips-quota.ts';
import { nestedTxnSkipsPermissions } from './nested-txn-skips-permissions.ts';
import { oldUserLoginPanic } from './old-user-login-panic.ts';
import { oldUserPasswordPanic } from './old-user-password-panic.ts';
import { passwordLostMidUpgrade } from './password-lost-mid-upgrade.ts';
import { promotionHidesStaleToken } from './promotion-hides-stale-token.ts';
import { promotionLosesToken } from './promotion-loses-token.ts';
import { putAfterDeletionPanic } from './put-after-deletion-panic.ts';
import { refusedTxnApplied } from './refused-txn-applied.ts';
import { removalLostInCrash } from './removal-lost-in-crash.ts';
import { replayedPromotionPanic } from './replayed-promotion-panic.ts';
import { replayedRemovalPanic } from './replayed-removal-panic.ts';
import { restoreLeavesStaleCache } from './restore-leaves-stale-cache.ts';
import { restoredTermReplaysLog } from './restored-term-replays-log.ts';
import { resumedCompactionDropsDeletion } from './resumed-compaction-drops-deletion.ts';
import { silentPeerListener } from './silent-peer-listener.ts';
import { snapshotForgetsPermissions } from './snapshot-forgets-permissions.ts';
import { snapshotKeepsOldConfstate } from './snapshot-keeps-old-confstate.ts';
import { staleClusterVersionMetric } from './stale-cluster-version-metric.ts';
import { staleLearnerFlag } from './stale-learner-flag.ts';
import { stalePeerUrl } from './stale-peer-url.ts';
import { statusDenied } from './status-denied.ts';
import { stricterMemberSkipsTxn } from './stricter-member-skips-txn.ts';
import { tornWalStopsMember } from './torn-wal-stops-member.ts';
import { txnPutSkipsPermissions } from './txn-put-skips-permissions.ts';
import { unknownRequestPanic } from './unknown-request-panic.ts';
import { unknownSortTargetPanic } from './unknown-sort-target-panic.ts';
import { updateClearsLearnerFlag } from './update-clears-learner-flag.ts';
import { v2EntryInWal } from './v2-entry-in-wal.ts';
import { v2RequestReplayed } from './v2-request-replayed.ts';
import { v2StoreNotEmpty } from './v2-store-not-empty.ts';
import { watchRepeatsEvents } from './watch-repeats-events.ts';
import { watchStartsEarly } from './watch-starts-early.ts';
import { wipedMemberRejoins } from './wiped-member-rejoins.ts';
import { zombieMembers } from './zombie-members.ts';

/** Every one is watched in every run. */
export const SIGNATURES: BundledSignature[] = [
  staleLearnerFlag,
  zombieMembers,
  silentPeerListener,
  staleClusterVersionMetric,
  clusterVersionHeldBack,
  v2RequestReplayed,
  v2EntryInWal,
  missingConfstate,
  oldUserLoginPanic,
  unknownRequestPanic,
  passwordLostMidUpgrade,
  v2StoreNotEmpty,
  expirySkipsNewerMember,
  statusDenied,
  binaryOlderThanCluster,
  learnerSurvivesForce,
  forcePanicsOnLearner,
  promotionLosesToken,
  addNeedsEveryMember,
  updateClearsLearnerFlag,
  replayedPromotionPanic,
  learnerRefusesBackup,
  joinerRefusesTokens,
  negativeLeaseLost,
  crashSkipsEntry,
  restoredTermReplaysLog,
  authChangeReplayed,
  snapshotForgetsPermissions,
  watchStartsEarly,
  compactionDropsDeletion,
  removalLostInCrash,
  replayedRemovalPanic,
  defragRevivesKeys,
  downgradeNeverAnswers,
  deniedWriteBreaksRestart,
  alarmListBreaksRestart,
  oldUserPasswordPanic,
  wipedMemberRejoins,
  restoreLeavesStaleCache,
  stalePeerUrl,
  promotionHidesStaleToken,
  refusedTxnApplied,
  stricterMemberSkipsTxn,
  keysOnlyDropsLease,
  unknownSortTargetPanic,
  forcedStartDropsEntries,
  falseAlarmAfterCompaction,
  resumedCompactionDropsDeletion,
  crashLowersRevision,
  defragRepeatsEntries,
  watchRepeatsEvents,
  negativeWatchDropsEvents,
  tornWalStopsMember,
  nestedTxnSkipsPermissions,
  txnPutSkipsPermissions,
  fullQuotaSkipsPermissions,
  nestedPutSkipsQuota,
  leaseShowsKeys,
  putAfterDeletionPanic,
  compactionDropsRecreatedKey,
  lastVoterReadsStale,
  snapshotKeepsOldConfstate,
];

/** The bugs of a release, and what is so by design in every release. */
export function bugsOf(version: Version): BundledSignature[] {
  return SIGNATURES.filter((it) => isIn(version, it.releases));
}
