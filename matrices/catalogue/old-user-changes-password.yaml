schema: 1
title: Changing the password of a user that 3.3 made stops every member of 3.5
issue: https://github.com/etcd-io/etcd/pull/15432

cluster: { size: 1 }

cases:
  - name: affected
    path: [3.3.15, { add-user: alice }, 3.4.16, 3.5.1, { change-password: alice }]
    expect: { reproduces: old-user-password-panic }

  - name: fixed
    path: [3.3.15, { add-user: alice }, 3.4.16, 3.5.21, { change-password: alice }]
