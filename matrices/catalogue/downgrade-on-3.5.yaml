schema: 1
title: On 3.5, enabling a downgrade times out, and yet is done
issue: https://github.com/etcd-io/etcd/issues/15878

cases:
  - name: affected
    path: [3.5.37, { downgrade: '3.4', refused: deadline exceeded }]
    expect: { reproduces: downgrade-never-answers }

  - name: fixed
    path: [3.6.18, { downgrade: '3.5' }]
