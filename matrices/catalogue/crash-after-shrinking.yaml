schema: 1
title: Of two members one is removed, the other crashes, and the quorum is lost for good

cluster: { size: 2 }

x-lead: &lead { move-leader: m2 }

cases:
  - name: affected
    path: [3.6.18, *lead, { remove: m1 }, { kill: m2 }, { start: m2 }]
    expect: { reproduces: removal-lost-in-crash }

  - name: written-to-first
    path: [3.6.18, *lead, { remove: m1 }, { put: 1 }, { kill: m2 }, { start: m2 }]

  - name: fixed
    path: [3.7.5, *lead, { remove: m1 }, { kill: m2 }, { start: m2 }]
