schema: 1
title: A member that joined by raft snapshot drops the writes of every user but root
issue: https://github.com/etcd-io/etcd/issues/14571

cluster: { flags: { bcrypt-cost: 4, snapshot-count: 10 } }

x-role: &role { add-role: app }
x-grant: &grant { permit: app }
x-user: &user { add-user: { name: alice, role: app } }
x-writes: &writes { put: { count: 3, as: alice, via: m1 } }

cases:
  - name: affected
    path: [3.5.5, enable-auth, *role, *grant, *user, snapshot, { add: voter }, *writes]
    expect: { reproduces: snapshot-forgets-permissions }

  - name: fixed
    path: [3.5.37, enable-auth, *role, *grant, *user, snapshot, { add: voter }, *writes]
