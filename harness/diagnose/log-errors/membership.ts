// Errors of a member that cannot join its cluster, or no longer belongs to it.
import { CLUSTER_ID_MISMATCH } from '../problems.ts';
import { CONNECTED, type LogError, problem, SERVING } from './log-error.ts';

const REMOVED =
  /has been permanently removed from the cluster|data-dir used by this member must be removed/;

const MEMBER_REMOVED = problem(
  'member-removed',
  'The member was removed from its cluster, and its data cannot be used again',
  'A removed ID never comes back. etcd logs this only as a warning, and then stops.',
  'To bring the node back, empty its data directory, add it with `etcdctl member add`, and start it with `--initial-cluster-state=existing`.',
);

export const MEMBERSHIP: LogError[] = [
  {
    bug: MEMBER_REMOVED,
    says: REMOVED,
    summary: 'a member that has been removed was started again',
    // That is how every member ends that is removed on purpose.
    unlessWith: SERVING,
  },
  {
    bug: MEMBER_REMOVED,
    says: REMOVED,
    summary: 'the member was removed while it ran',
    doubt: {
      why: 'The member was removed while it ran, and has stopped for good. If nobody meant that, empty its data directory and add it again.',
      bring: 'the output of `etcdctl member list`',
    },
  },
  {
    bug: CLUSTER_ID_MISMATCH,
    says: /cluster ID mismatch/,
    summary: 'a peer has another cluster ID',
    endedBy: CONNECTED,
  },
  {
    bug: problem(
      'initial-cluster-differs',
      "A new member's --initial-cluster differs from the cluster's member list",
      'A joining member must name every listed member with its exact peer URL, itself and any that never started included.',
      'Compare it with `etcdctl member list`. Add the member first if it is not listed, and remove entries that should not be there. Then use the `ETCD_INITIAL_CLUSTER` that `etcdctl member add` prints.',
    ),
    says: /member count is unequal|error validating peerURLs|PeerURLs: no match found/,
    summary: 'the member could not join, since --initial-cluster is not the member list',
  },
  {
    bug: problem(
      'initial-cluster-lacks-member',
      "--initial-cluster does not have the member's own name and peer URL",
      'The entry for `--name` in `--initial-cluster` must equal `--initial-advertise-peer-urls`, and no two entries may share a URL.',
      'Make `--name`, `--initial-advertise-peer-urls` and `--initial-cluster` agree.',
    ),
    says: /couldn't find local name|--initial-cluster (has|must include) |--initial-advertise-peer-urls has |to match --initial-cluster=|has duplicate url|member exists with identical ID/,
    summary: "the member's own flags contradict each other",
  },
  {
    bug: problem(
      'no-cluster-to-join',
      'A member with no data found no running cluster to join',
      'With `--initial-cluster-state=existing`, it must reach another member at a peer URL of `--initial-cluster`.',
      'See that the other members run, and that their peer URLs and certificates work from this host. If this member should have had data, check `--data-dir` and its mount first.',
    ),
    says: /cannot fetch cluster info from peer urls/,
    summary: 'no other member answered the joining one',
  },
  {
    bug: problem(
      'version-incompatible',
      "The member's release is too far from the cluster's version",
      'A member may run the minor version of the cluster, or the next one.',
      'Start it on the release that the other members run, and then upgrade one minor version at a time.',
    ),
    says: /incompatible with current running cluster|server version incompatib|(local|remote) version is too low/,
    summary: 'the member and its peers refuse each other for their versions',
    endedBy: CONNECTED,
  },
  {
    bug: problem(
      'discovery-failed',
      'Discovery did not give the member a cluster',
      'A discovery token serves one bootstrap of one cluster, and DNS discovery needs an SRV record for each member.',
      'If the member has run before, find its data directory. Otherwise use a new token, correct the SRV records, or list the members in `--initial-cluster`.',
    ),
    says: /discovery: (cluster is full|found duplicate|bad discovery|size key|invalid (peer )?URL|token not found|too many retries)|discovery token was already used|has (previously |been )registered with discovery|duplicated name has|in SRV records|error querying DNS SRV/,
    summary: 'discovery failed',
  },
];
