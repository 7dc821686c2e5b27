schema: 1
title: A 3.2 cluster with two listen peer URLs never elects a leader
issue: https://github.com/etcd-io/etcd/issues/8383

cluster:
  # As on Container Linux, which listened on the old port 7001 beside 2380.
  peerUrls: { listen: 2, advertise: 1 }

cases:
  - name: affected-fresh
    path: [3.2.5]
    expect: { reproduces: silent-peer-listener }

  - name: affected-rolled
    description: All is well until the last member is upgraded.
    path: [3.1.16, { to: 3.2.5, leader: unsteered }]
    expect: { reproduces: silent-peer-listener }

  - name: fixed-fresh
    path: [3.2.6]

  - name: fixed-rolled
    path: [3.1.16, { to: 3.2.6, leader: unsteered }]

  - name: control-one-url
    cluster: { peerUrls: { listen: 1 } }
    path: [3.2.5]

  - name: modern-in-place
    cluster: { peerUrls: { advertise: 2 } }
    path: [3.5.21, 3.6.4]

  - name: modern-replace
    cluster: { peerUrls: { advertise: 2 } }
    path: [3.5.21, { to: 3.6.4, strategy: replace }]
