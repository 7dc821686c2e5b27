schema: 1
title: --force-new-cluster panics if a learner has been added since the last snapshot
issue: https://github.com/etcd-io/etcd/issues/12285

cluster: { size: 1 }

cases:
  - name: affected
    path: [3.4.13, { add: { start: false } }, { force-new-cluster: m1 }]
    expect: { reproduces: force-panics-on-learner }

  - name: fixed
    path: [3.4.14, { add: { start: false } }, { force-new-cluster: m1 }]
