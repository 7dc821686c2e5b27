schema: 1
title: 3.5.0 cannot restart once a member has been removed
issue: https://github.com/etcd-io/etcd/issues/13119

cases:
  - name: affected
    path: [3.5.0, snapshot, { remove: m2 }, { put: 3 }, { restart: m3 }]
    expect: { reproduces: replayed-removal-panic }

  - name: fixed
    path: [3.5.1, snapshot, { remove: m2 }, { put: 3 }, { restart: m3 }]
