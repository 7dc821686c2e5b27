schema: 1
title: No member can be added while one is down, though the rest would keep their quorum
issue: https://github.com/etcd-io/etcd/pull/21667

# Four voters: with three, one down and one not yet started would be half of the cluster.
cluster: { size: 4, flags: { strict-reconfig-check: true } }

cases:
  - name: affected
    path: [3.5.24, { stop: follower }, { add: learner }]
    expect: { reproduces: add-needs-every-member }

  - name: fixed
    path: [3.5.37, { stop: follower }, { add: learner }]
