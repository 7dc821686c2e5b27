schema: 1
title: After a patch upgrade, ordinary users may no longer ask a member for its status
issue: https://github.com/etcd-io/etcd/issues/21663

cluster: { size: 1, flags: { bcrypt-cost: 4 } }

cases:
  - name: affected
    path:
      - 3.5.24
      - enable-auth
      - add-user: monitor
      - status: { as: monitor }
      - 3.5.30
      - member-list: { as: monitor }
      - status: { as: monitor }
    expect: { reproduces: status-denied }

  - name: fixed
    path:
      - 3.5.24
      - enable-auth
      - add-user: monitor
      - status: { as: monitor }
      - 3.5.37
      - member-list: { as: monitor }
      - status: { as: monitor }
