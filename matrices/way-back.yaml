schema: 1
title: Rolling an upgrade back, and forward again

cluster: { size: 3, traffic: true }

cases:
  - name: roll-back-mid-hop
    description: While one member still runs 3.5, the others can simply take the old binary again.
    path:
      - 3.5.24
      - restart: { member: m1, version: 3.6.4 }
      - restart: { member: m2, version: 3.6.4 }
      - check
      - restart: { member: m1, version: 3.5.24 }
      - restart: { member: m2, version: 3.5.24 }
      - check
      - 3.6.4

  - name: downgrade-3.6-to-3.5
    description: The downgrade API lowers the cluster and storage versions, and then 3.5 starts.
    path: [3.5.24, 3.6.4, { downgrade: 3.5.24 }, 3.5.24, 3.6.4]

  - name: downgrade-3.7-to-3.6
    path: [3.6.18, 3.7.5, { downgrade: 3.6.18 }, 3.6.18, 3.7.5]

  - name: downgrade-cancelled
    description: A downgrade can be called off while the versions are mixed.
    path:
      - 3.6.4
      - downgrade: 3.5.24
      - restart: { member: m1, version: 3.5.24 }
      - cancel-downgrade
      - 3.6.4
