schema: 1
title: A quiet cluster that is rolled from 3.5 through 3.6 crashes on 3.7

cluster: { size: 1 }

cases:
  - name: affected
    description: With no snapshot, 3.7 replays the whole log, with the v2 requests that 3.5 wrote.
    path: [3.5.37, 3.6.18, 3.7.1]
    expect: { reproduces: v2-request-replayed }

  - name: fixed
    path: [3.5.37, 3.6.18, 3.7.5]

  - name: workaround-snapshot
    description: A snapshot on 3.6 covers the old entries.
    path: [3.5.37, 3.6.18, snapshot, 3.7.1]
