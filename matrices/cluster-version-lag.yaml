schema: 1
title: A new cluster reports an etcdcluster version far below its etcdserver version

cluster:
  members: { m3: { late: true } }

cases:
  - name: member-absent
    path: [3.5.21]
    expect: { reproduces: cluster-version-held-back }

  - name: member-absent-then-started
    path: [3.5.21, { start: m3 }]

  - name: peer-url-unreachable
    description: All three members are healthy and take writes, yet the version stays at 3.0.0.
    requires: [unreachable-never-led]
    path: [3.5.21, { start: { member: m3, unreachable: true } }, { put: 10 }]
    expect: { reproduces: cluster-version-held-back }

  - name: peer-url-unreachable-then-mended
    requires: [unreachable-never-led]
    path: [3.5.21, { start: { member: m3, unreachable: true } }, { put: 10 }, { restart: m3 }]

  - name: older-binary
    cluster: { members: { m3: { version: 3.5.21 } } }
    path: [3.6.4]
    expect: { reproduces: cluster-version-held-back }

  - name: older-binary-then-upgraded
    cluster: { members: { m3: { version: 3.5.21 } } }
    path: [3.6.4, { restart: { member: m3, version: 3.6.4 } }]

  - name: control
    cluster: { members: {} }
    path: [3.5.21]
