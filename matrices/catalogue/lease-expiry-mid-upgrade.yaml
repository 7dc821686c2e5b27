schema: 1
title: With authentication on, keys that expire between 3.2 and 3.3 stay on the upgraded members
issue: https://github.com/etcd-io/etcd/issues/11689

cases:
  - name: affected
    description: A 3.2 leader revokes the lease with no token, which a 3.3 member will not apply.
    path:
      - 3.2.21
      - enable-auth
      - restart: { member: follower, version: 3.3.15 }
      - grant-lease: { id: 1, ttl: 2, via: leader }
      - await-expiry: 1
    expect: { reproduces: expiry-skips-newer-member }

  - name: control-3.3-to-3.4
    path:
      - 3.3.15
      - enable-auth
      - restart: { member: follower, version: 3.4.16 }
      - grant-lease: { id: 1, ttl: 2, via: leader }
      - await-expiry: 1
