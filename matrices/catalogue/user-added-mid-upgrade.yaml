schema: 1
title: A password that is set between 3.4 and 3.5 works on only some members, for good
issue: https://github.com/etcd-io/etcd/pull/11943

cluster: { flags: { bcrypt-cost: 4 } }

cases:
  - name: affected
    description: m3 takes the password. m1, which was on 3.4 then, refuses it after its own upgrade too.
    path:
      - 3.4.16
      - enable-auth
      - restart: { member: m3, version: 3.5.21 }
      - add-user: { name: alice, via: m3 }
      - 3.5.21
      - login: { user: alice, via: m3 }
      - login: { user: alice, via: m1 }
    expect: { reproduces: password-lost-mid-upgrade }

  - name: changed-password
    description: The same happens to the new password of a user who is there already.
    path:
      - 3.4.16
      - enable-auth
      - add-user: { name: alice, role: root }
      - restart: { member: m3, version: 3.5.21 }
      - change-password: { user: alice, via: m3 }
      - put: { as: alice, via: m3 }
      - put: { as: alice, via: m1 }
    expect: { reproduces: password-lost-mid-upgrade }

  - name: root-added
    description: The same happens to root, if authentication is enabled during the roll.
    path: [3.4.16, { restart: { member: m3, version: 3.5.21 } }, { enable-auth: { via: m3 } }]
    expect: { reproduces: password-lost-mid-upgrade }

  - name: control-added-through-3.4
    path:
      - 3.4.16
      - enable-auth
      - restart: { member: m3, version: 3.5.21 }
      - add-user: { name: alice, via: m1 }
      - 3.5.21
      - login: { user: alice, via: m3 }
      - login: { user: alice, via: m1 }
