schema: 1
title: A real kube-apiserver comes through two upgrades

cluster: { tls: true }
clients: [kube-apiserver]

cases:
  - name: in-place
    path: [3.5.37, 3.6.18, 3.7.5]

  - name: replace
    upgrade: { strategy: replace }
    path: [3.5.37, 3.6.18, 3.7.5]
