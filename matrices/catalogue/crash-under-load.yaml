schema: 1
title: A member that is killed under load skips a write, and nothing tells
issue: https://github.com/etcd-io/etcd/issues/13766

# A kill hits on 3.5.1 about every other time, so 20 of them all miss about once in a million.
x-crashes: &crashes
  repeat:
    times: 20
    steps: [{ kill: { member: follower, while: writing } }, { start: all }]

cases:
  - name: affected
    path: [3.5.1, { put: 1000 }, *crashes]
    expect: { reproduces: crash-skips-entry }

  - name: fixed
    path: [3.5.21, { put: 1000 }, *crashes]
