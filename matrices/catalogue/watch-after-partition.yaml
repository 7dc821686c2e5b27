schema: 1
title: After a partition, a watch gets events from before its start
issue: https://github.com/etcd-io/etcd/issues/20221

cluster: { flags: { snapshot-count: 10, experimental-snapshot-catchup-entries: 5 } }

x-watch: &watch { watch: { from: +10, via: m3 } }

cases:
  - name: affected
    path: [3.5.21, { move-leader: m1 }, { isolate: m3 }, { put: 60 }, *watch, heal, { put: 15 }]
    expect: { reproduces: watch-starts-early }

  - name: fixed
    path: [3.5.24, { move-leader: m1 }, { isolate: m3 }, { put: 60 }, *watch, heal, { put: 15 }]
