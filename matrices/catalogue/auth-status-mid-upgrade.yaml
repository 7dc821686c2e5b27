schema: 1
title: Asking a 3.5 member for its auth status crashes every member that is still on 3.4
issue: https://github.com/etcd-io/etcd/pull/17330

cases:
  - name: affected
    description: Authentication is off. The question goes through raft all the same.
    path: [3.4.16, { restart: { member: m3, version: 3.5.21 } }, { auth-status: m3 }]
    expect: { reproduces: unknown-request-panic }

  - name: control-upgrade-finished
    path: [3.4.16, 3.5.21, { auth-status: m3 }]
