schema: 1
title: One cluster, rolled in place through every minor from 3.1 to 3.7

cases:
  - name: with-snapshots
    description: A snapshot on each release, so that no later one replays entries that it cannot read.
    path:
      - 3.1.16
      - snapshot
      - 3.2.21
      - snapshot
      - 3.3.15
      - snapshot
      - 3.4.16
      - snapshot
      - 3.5.37
      - snapshot
      - 3.6.18
      - snapshot
      - 3.7.5
