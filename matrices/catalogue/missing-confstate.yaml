schema: 1
title: A cluster that was bootstrapped on 3.4 gets no storage version on 3.6
issue: https://github.com/etcd-io/etcd/issues/20495

cluster: { size: 1 }

cases:
  - name: affected
    description: After a snapshot, no start replays the membership changes that would fill the field in.
    path: [3.4.16, snapshot, 3.5.21, 3.6.4]
    expect: { reproduces: missing-confstate }

  - name: fixed
    path: [3.4.16, snapshot, 3.5.21, 3.6.5]

  - name: workaround-membership-change
    description: Any membership change on 3.5 writes the field.
    path: [3.4.16, snapshot, 3.5.21, { add: { start: false } }, { remove: m2 }, 3.6.4]
