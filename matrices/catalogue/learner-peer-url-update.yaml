schema: 1
title: Updating a learner's peer URL lists it as a voter
issue: https://github.com/etcd-io/etcd/pull/21719

cluster: { size: 1 }

cases:
  - name: affected
    description: Writes go on with that "voter" absent, so raft still has it as a learner.
    path: [3.5.30, { add: { start: false } }, { update-peer-url: m2 }, { put: 1 }]
    expect: { reproduces: update-clears-learner-flag }

  - name: fixed
    path: [3.5.37, { add: { start: false } }, { update-peer-url: m2 }, { put: 1 }]

  - name: control-voter
    cluster: { size: 3 }
    path: [3.5.30, { update-peer-url: follower }, { put: 1 }]
