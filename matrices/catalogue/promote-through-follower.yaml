schema: 1
title: With authentication on, a learner cannot be promoted through a follower
issue: https://github.com/etcd-io/etcd/pull/20874

cluster: { size: 2, flags: { bcrypt-cost: 4 } }

cases:
  - name: affected
    description: The follower hands the call to the leader without the caller's token.
    path: [3.5.24, { add: learner }, enable-auth, { promote: { member: m3, via: follower } }]
    expect: { reproduces: promotion-loses-token }

  - name: fixed
    path: [3.5.37, { add: learner }, enable-auth, { promote: { member: m3, via: follower } }]

  - name: workaround-ask-the-leader
    path: [3.5.24, { add: learner }, enable-auth, { promote: { member: m3, via: leader } }]
