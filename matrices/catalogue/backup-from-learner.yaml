schema: 1
title: A 3.4 learner refuses to give a backup
issue: https://github.com/etcd-io/etcd/pull/12890

cluster: { size: 1 }

cases:
  - name: affected
    path: [3.4.16, { add: learner }, { backup: m2 }]
    expect: { reproduces: learner-refuses-backup }

  - name: fixed
    path: [3.5.21, { add: learner }, { backup: m2 }]
