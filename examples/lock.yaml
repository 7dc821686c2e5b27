schema: 1
title: etcdctl holds a lock through a roll

clients:
  - name: lock
    run: etcdctl lock /demo/lock
    # Exactly one holder, and no waiter.
    ready: &held test "$(etcdctl get --prefix --keys-only /demo/lock | grep -c /)" = 1
    check: *held
    shell: true

cases:
  - name: replace
    upgrade: { strategy: replace }
    path: [3.5.37, 3.6.18, { exec: etcdctl member list }]
