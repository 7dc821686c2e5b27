schema: 1
title: A member cannot restart from a raft snapshot that follows listings of alarms
issue: https://github.com/etcd-io/etcd/issues/14382

cluster: { size: 1, flags: { snapshot-count: 3 } }

x-listings: &listings
  repeat: { times: 10, steps: [alarm-list] }

cases:
  - name: affected
    path: [3.5.3, *listings, { kill: m1 }, { start: m1 }]
    expect: { reproduces: alarm-list-breaks-restart }

  - name: fixed
    path: [3.5.5, *listings, { kill: m1 }, { start: m1 }]
