schema: 1
title: The first login after an upgrade from 3.3 to 3.4 crashes the member
issue: https://github.com/etcd-io/etcd/issues/11405

cluster: { size: 1 }

cases:
  - name: affected
    description: The harness calls as root, so its first call after the swap is that login.
    path: [3.3.15, enable-auth, 3.4.3]
    expect: { reproduces: old-user-login-panic }

  - name: fixed
    path: [3.3.15, enable-auth, 3.4.9]

  - name: control-user-from-3.4
    path: [3.3.15, 3.4.3, enable-auth, { restart: m1 }]
