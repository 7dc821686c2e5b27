schema: 1
title: A member that has lost its data cannot start under its old name
issue: https://github.com/etcd-io/etcd/issues/10254

cluster: { bootstrap: learners }

x-lead: &lead { move-leader: m1 }

cases:
  - name: affected
    path: [3.6.18, *lead, { put: 20 }, { stop: m3 }, { wipe: m3 }, { start: m3 }]
    expect: { reproduces: wiped-member-rejoins }

  - name: removed-and-added
    path: [3.6.18, *lead, { put: 20 }, { stop: m3 }, { remove: m3 }, { add: voter }]
