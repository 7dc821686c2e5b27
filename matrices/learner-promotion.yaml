schema: 1
title: A promoted learner stays a learner in the v3 store
issue: https://github.com/etcd-io/etcd/issues/20793

cluster:
  size: 3
  # So that every new member is sent the leader's database, and with it the leader's records.
  flags: { snapshot-count: 5 }
# As cluster-api rolls a control plane. The member that goes last has seen every promotion.
upgrade: { strategy: replace, order: oldest-first, leader: last }
requires: [joined-by-snapshot]

cases:
  - name: affected
    description: The first 3.6 member takes a voter for a learner, and refuses the next one.
    path: [3.5.19, 3.5.21, 3.6.4]
    expect: { reproduces: stale-learner-flag }

  - name: before-the-failure
    description: On 3.5.21 all looks well. The damage is only in the v3 store.
    path: [3.5.19, 3.5.21]
    expect: { latent: stale-learner-flag }

  - name: fixed
    description: 3.5.24 corrects the records of a snapshot as it applies it.
    path: [3.5.19, 3.5.24, 3.6.4]
    expect: healthy

  - name: workaround-second-roll
    description: A second roll removes the members whose records are wrong.
    path: [3.5.19, 3.5.21, 3.5.21, 3.6.4]

  - name: workaround-restart
    description: A member that restarts publishes itself, which rewrites its record everywhere.
    path: [3.5.19, 3.5.21, restart-each, 3.6.4]
