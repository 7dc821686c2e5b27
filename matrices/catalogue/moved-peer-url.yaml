schema: 1
title: A peer URL that was changed on 3.5.19 is back to its old value on 3.6
issue: https://github.com/etcd-io/etcd/issues/19557

cluster: { size: 1 }

x-move: &move { update-peer-url: m1 }

cases:
  - name: affected
    description: With three members, the cluster version then stays at 3.5.
    path: [3.5.19, *move, 3.6.4]
    expect: { reproduces: stale-peer-url }

  - name: hidden
    path: [3.5.19, *move]
    expect: { latent: stale-peer-url }

  - name: fixed
    path: [3.5.19, *move, 3.5.20, 3.6.4]
