schema: 1
title: A member cannot restart from a raft snapshot that follows denied writes
issue: https://github.com/etcd-io/etcd/issues/13937

cluster: { size: 1, flags: { bcrypt-cost: 4, snapshot-count: 3 } }

x-denied: &denied
  repeat: { times: 10, steps: [{ put: { as: alice }, refused: permission denied }] }

cases:
  - name: affected
    path: [3.5.3, enable-auth, { add-user: alice }, *denied, { restart: m1 }]
    expect: { reproduces: denied-write-breaks-restart }

  - name: fixed
    path: [3.5.5, enable-auth, { add-user: alice }, *denied, { restart: m1 }]
