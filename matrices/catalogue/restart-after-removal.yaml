schema: 1
title: A 3.6 member cannot restart once a promoted member has been removed
issue: https://github.com/etcd-io/etcd/issues/20340

cluster: { size: 3, bootstrap: learners }

cases:
  - name: affected
    description: With no snapshot, the restart replays the promotion of a member that is gone.
    path: [3.6.0, { remove: m2 }, { restart: m1 }]
    expect: { reproduces: replayed-promotion-panic }

  - name: fixed
    path: [3.6.4, { remove: m2 }, { restart: m1 }]

  - name: affected-by-new-url
    description: A change of its peer URL is replayed with the same result.
    cluster: { size: 2, bootstrap: static }
    path: [3.6.0, { update-peer-url: m2 }, { remove: m2 }, { restart: m1 }]
    expect: { reproduces: replayed-promotion-panic }
