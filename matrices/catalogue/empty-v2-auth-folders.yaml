schema: 1
title: A v2 role that was deleted long ago keeps 3.6 from starting
issue: https://github.com/etcd-io/etcd/pull/20357

cluster: { size: 1, flags: { enable-v2: true } }

cases:
  - name: affected
    description: The v2 store holds no data, only the empty folders where the role was.
    path:
      - 3.5.21
      - v2: { method: PUT, path: /auth/roles/reader, body: '{"role":"reader"}' }
      - v2: { method: DELETE, path: /auth/roles/reader }
      - snapshot
      - { to: 3.6.0, flags: { enable-v2: null } }
    expect: { reproduces: v2-store-not-empty }

  - name: fixed
    path:
      - 3.5.21
      - v2: { method: PUT, path: /auth/roles/reader, body: '{"role":"reader"}' }
      - v2: { method: DELETE, path: /auth/roles/reader }
      - snapshot
      - { to: 3.6.4, flags: { enable-v2: null } }

  - name: real-v2-key
    description: This refusal is by design, and stays.
    path:
      - 3.5.21
      - v2: { method: PUT, path: /keys/a, body: value=1 }
      - snapshot
      - { to: 3.6.4, flags: { enable-v2: null } }
    expect: { reproduces: v2-store-not-empty }
