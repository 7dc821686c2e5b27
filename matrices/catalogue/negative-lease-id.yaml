schema: 1
title: A lease with a negative ID is gone after a restart, and its keys never expire
issue: https://github.com/etcd-io/etcd/pull/13676

cluster: { size: 1 }

cases:
  - name: affected
    path: [3.5.1, { grant-lease: -5 }, { restart: m1 }, { check-lease: -5 }]
    expect: { reproduces: negative-lease-lost }

  - name: fixed
    path: [3.5.21, { grant-lease: -5 }, { restart: m1 }, { check-lease: -5 }]

  - name: control-positive-id
    path: [3.5.1, { grant-lease: 5 }, { restart: m1 }, { check-lease: 5 }]
