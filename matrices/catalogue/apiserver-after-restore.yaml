schema: 1
title: After a restore, kube-apiserver goes on serving objects that are gone
issue: https://github.com/kubernetes/kubernetes/issues/118501

clients: [kube-apiserver]

cases:
  - name: affected
    description: The server is left running. What it stored after the backup stays in its cache.
    path: [3.5.37, backup, { put: 300 }, check, restore]
    expect: { reproduces: restore-leaves-stale-cache }

  - name: revision-bumped
    description: The restored cluster is far ahead and compacted, so the server reads it anew.
    path: [3.5.37, backup, { put: 300 }, check, { restore: { bump: 1000000000 } }]
