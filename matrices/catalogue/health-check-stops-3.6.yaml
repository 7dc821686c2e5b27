schema: 1
title: One health check on 3.4 keeps 3.6 from starting, two upgrades later
issue: https://github.com/etcd-io/etcd/issues/20809

cluster: { size: 1 }

cases:
  - name: affected
    description: On 3.4, /health is a v2 read through raft, so it stays in the log.
    path: [3.4.16, health, 3.5.37, 3.6.18]
    expect: { reproduces: v2-entry-in-wal }

  - name: workaround-snapshot
    description: A snapshot on 3.5 covers the entry.
    path: [3.4.16, health, 3.5.37, snapshot, 3.6.18]

  - name: control-health-on-3.5
    path: [3.5.37, health, 3.6.18]
