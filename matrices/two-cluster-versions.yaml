schema: 1
title: A new 3.4 cluster exports two cluster versions at once

cluster:
  # Without m3 the first leader cannot learn every version, so the cluster begins at 3.0.
  members: { m3: { late: true } }

cases:
  - name: affected
    path: [3.4.0, { start: m3 }]
    expect: { reproduces: stale-cluster-version-metric }

  - name: fixed
    path: [3.4.3, { start: m3 }]

  - name: control-started-together
    cluster: { members: {} }
    path: [3.4.0]
