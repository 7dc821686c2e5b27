schema: 1
title: A peer URL that was changed on 3.5.19 is back to its old value on 3.6
issue: https://github.com/etcd-io/etcd/issues/19557

x-move: &move { update-peer-url: m3 }
x-roll: &roll { to: 3.5.37, order: newest-first }

cases:
  - name: affected
    description: m3 restarts while m1 still runs 3.5.19, so not even the latest 3.5 repairs m1's store.
    path: [3.5.19, *move, *roll, 3.6.18]
    expect: { reproduces: stale-peer-url }

  - name: hidden
    path: [3.5.19, *move]
    expect: { latent: stale-peer-url }

  - name: workaround-restart
    path: [3.5.19, *move, *roll, restart-each, 3.6.18]
