schema: 1
title: A member that catches up by a raft snapshot stores the membership from before it

cluster: { flags: { snapshot-count: 50, snapshot-catchup-entries: 5 } }

cases:
  - name: affected
    description: m2 misses the removal, and is then too far behind to be sent the log.
    path:
      - 3.7.5
      - add: { start: false }
      - stop: m2
      - remove: newest
      - put: 100
      - start: m2
    expect: { reproduces: snapshot-keeps-old-confstate }

  - name: control-sent-the-log
    path: [3.7.5, { add: { start: false } }, { stop: m2 }, { remove: newest }, { start: m2 }]

  - name: changed-again
    path:
      - 3.7.5
      - add: { start: false }
      - stop: m2
      - remove: newest
      - put: 100
      - start: m2
      - add: { start: false }
      - remove: newest
