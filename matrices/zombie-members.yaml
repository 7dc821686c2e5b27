schema: 1
title: After a restore with 3.4, later releases list members that do not exist
issue: https://github.com/etcd-io/etcd/issues/13196

cases:
  - name: affected
    description: 3.5.0 lists the members from before the restore, probes them, and cannot remove them.
    path:
      - 3.4.16
      - put: 10
      - backup
      - restore: 3.4.16
      - 3.5.0
      - await-log: prober detected unhealthy status
      - remove: stranger
    expect: { reproduces: zombie-members }

  - name: hidden
    description: 3.5.1 reads its members from the v2 store again. The v3 store still has them.
    path: [3.4.16, { put: 10 }, backup, { restore: 3.4.16 }, 3.5.1]
    expect: { latent: zombie-members }

  - name: back-on-3.6
    path: [3.4.16, { put: 10 }, backup, { restore: 3.4.16 }, 3.5.21, 3.6.18]
    expect: { reproduces: zombie-members }

  - name: fixed
    description: From 3.5.26 on, a member removes them from its v3 store as it starts.
    path: [3.4.16, { put: 10 }, backup, { restore: 3.4.16 }, 3.5.37, 3.6.18]

  - name: control-no-restore
    path: [3.4.16, 3.5.0]
