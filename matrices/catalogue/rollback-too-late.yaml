schema: 1
title: The old binary does not start once every member has been upgraded
issue: https://github.com/kubernetes/kubernetes/issues/65580

cases:
  - name: affected
    cluster: { size: 1 }
    path: [3.4.16, 3.5.21, { restart: { member: m1, version: 3.4.16 } }]
    expect: { reproduces: binary-older-than-cluster }

  - name: affected-on-3.6
    cluster: { size: 1 }
    path: [3.5.21, 3.6.4, { restart: { member: m1, version: 3.5.21 } }]
    expect: { reproduces: binary-older-than-cluster }

  - name: control-still-mixed
    description: While one member is on the old minor version, the cluster version is too.
    path:
      - 3.4.16
      - restart: { member: m3, version: 3.5.21 }
      - restart: { member: m3, version: 3.4.16 }
