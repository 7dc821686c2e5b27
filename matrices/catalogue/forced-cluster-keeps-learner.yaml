schema: 1
title: --force-new-cluster removes every other voter, and keeps the learners
issue: https://github.com/etcd-io/etcd/pull/20894

cluster: { size: 1 }

cases:
  - name: affected
    description: The learner is in a snapshot, of which only the voters are looked at.
    path: [3.5.24, { add: { start: false } }, snapshot, { force-new-cluster: m1 }]
    expect: { reproduces: learner-survives-force }

  - name: fixed
    path: [3.5.37, { add: { start: false } }, snapshot, { force-new-cluster: m1 }]

  - name: control-no-snapshot
    path: [3.5.24, { add: { start: false } }, { force-new-cluster: m1 }]

  - name: affected-next-learner
    description: The learner that was kept takes the one place that there is.
    path: [3.5.24, { add: { start: false } }, snapshot, { force-new-cluster: m1 }, add]
    expect: { reproduces: learner-survives-force }
