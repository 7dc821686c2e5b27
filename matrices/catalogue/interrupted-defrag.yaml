schema: 1
title: After a crash in a defragmentation, the next one brings deleted keys back
issue: https://github.com/etcd-io/etcd/pull/11613

cluster: { size: 1 }

x-data: &data { put: { count: 20, size: 100000 } }
x-crash: &crash { kill: { member: m1, while: defragmenting } }

cases:
  - name: affected
    path:
      [3.4.3, *data, *crash, { start: m1 }, delete, { put: 1 }, compact, defrag, { restart: m1 }]
    expect: { reproduces: defrag-revives-keys }

  - name: fixed
    path:
      [3.4.9, *data, *crash, { start: m1 }, delete, { put: 1 }, compact, defrag, { restart: m1 }]
