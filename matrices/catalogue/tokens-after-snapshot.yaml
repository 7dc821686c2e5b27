schema: 1
title: A member that joined by snapshot takes no auth token, so no lease expires while it leads
issue: https://github.com/etcd-io/etcd/pull/13172

cluster: { size: 2, flags: { bcrypt-cost: 4 } }

cases:
  - name: affected
    path:
      - 3.5.1
      - enable-auth
      - snapshot
      - add: learner
      - promote: { member: m3, via: leader }
      - move-leader: m3
      - grant-lease: { id: 1, ttl: 2, via: m1 }
      - await-log: failed to revoke
    expect: { reproduces: joiner-refuses-tokens }

  - name: fixed
    path:
      - 3.5.21
      - enable-auth
      - snapshot
      - add: learner
      - promote: { member: m3, via: leader }
      - move-leader: m3
      - grant-lease: { id: 1, ttl: 2, via: m1 }
      - await-expiry: 1
