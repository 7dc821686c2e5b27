schema: 1
title: A restart applies a grant twice, and the member then drops every write
issue: https://github.com/etcd-io/etcd/issues/11651

cluster: { flags: { bcrypt-cost: 4 } }

x-role: &role { add-role: app }
x-grant: &grant { permit: { role: app, via: m1 } }
x-writes: &writes { put: { count: 3, via: m1 } }

cases:
  - name: affected
    path: [3.4.3, enable-auth, *role, *writes, *grant, { restart: m2 }, *writes]
    expect: { reproduces: auth-change-replayed }

  - name: fixed
    path: [3.4.9, enable-auth, *role, *writes, *grant, { restart: m2 }, *writes]
