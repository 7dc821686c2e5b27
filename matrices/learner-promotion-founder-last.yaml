schema: 1
title: Stale learner flags survive 3.5.37 on a first member that is upgraded last
issue: https://github.com/etcd-io/etcd/issues/19557

# Found and shrunk by `explore 3.5.19 3.5.37 3.6.18`, a path that follows all of upstream's advice.
# A member's record is repaired when it restarts, but only on members that already run 3.5.20 or later.
cluster: { bootstrap: learners }

cases:
  - name: affected
    description: m1 still runs 3.5.19 when m2 and m3 restart, and as the first on 3.6 it will not start.
    path: [3.5.19, { to: 3.5.37, order: newest-first }, 3.6.18]
    expect: { reproduces: stale-learner-flag }

  - name: workaround-restart
    path: [3.5.19, { to: 3.5.37, order: newest-first }, restart-each, 3.6.18]

  - name: control-founder-first
    path: [3.5.19, 3.5.37, 3.6.18]
