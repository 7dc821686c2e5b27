schema: 1
title: After a restore with the tool of 3.4, a restart applies writes twice
issue: https://github.com/etcd-io/etcd/issues/13514

# Each move of the leadership raises the term, which the restored database keeps.
x-elections: &elections
  repeat: { times: 4, steps: [{ move-leader: m1 }, { move-leader: m2 }] }

cases:
  - name: affected
    path: [3.5.1, *elections, backup, { restore: 3.4.16 }, { put: 5 }, { restart: m6 }]
    expect: { reproduces: restored-term-replays-log }

  - name: own-tool
    path: [3.5.1, *elections, backup, restore, { put: 5 }, { restart: m6 }]
