schema: 1
title: A watch that resumes at the compacted revision misses a deletion
issue: https://github.com/etcd-io/etcd/issues/18089

cluster: { size: 1 }

cases:
  - name: affected
    path: [3.5.15, { put: 2 }, { delete: 1 }, compact, { watch: compacted }, { put: 1 }]
    expect: { reproduces: compaction-drops-deletion }

  - name: fixed
    path: [3.5.16, { put: 2 }, { delete: 1 }, compact, { watch: compacted }, { put: 1 }]
