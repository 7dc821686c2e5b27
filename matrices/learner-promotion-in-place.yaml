schema: 1
title: A cluster grown by promoting learners cannot be upgraded to 3.6 in place
issue: https://github.com/etcd-io/etcd/issues/19557

# As kubeadm builds and upgrades a control plane. It takes no snapshot: from one, 3.6 repairs itself.
cluster: { size: 3, bootstrap: learners }
upgrade: { strategy: in-place }

cases:
  - name: affected
    description: The first 3.6 member finds two learners in its v3 store, and will not start.
    path: [3.5.19, 3.6.4]
    expect: { reproduces: stale-learner-flag }

  - name: fixed
    description: On 3.5.20 each member rewrites its own record as it starts.
    path: [3.5.19, 3.5.20, 3.6.4]

  - name: control-no-learners
    description: Members that started together were never promoted.
    cluster: { bootstrap: static }
    path: [3.5.19, 3.6.4]
