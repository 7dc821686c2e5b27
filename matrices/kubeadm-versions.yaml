schema: 1
title: The etcd versions that kubeadm ships from Kubernetes 1.31 to 1.34
issue: https://github.com/etcd-io/etcd/issues/20793

# 1.31 ships 3.5.15, 1.32 ships 3.5.16 and 1.33 ships 3.5.21; late patches of all three ship 3.5.24.
# 1.34 ships 3.6.4, and from 1.34.2 on 3.6.5. Each cluster is rolled as cluster-api does it.
cluster:
  flags: { snapshot-count: 5 }
upgrade: { strategy: replace }
requires: [joined-by-snapshot]

cases:
  - name: to-1.33
    path:
      - [3.5.15, 3.5.16, 3.5.24]
      - [3.5.21, 3.5.24]
    except:
      - when: { from: [3.5.15, 3.5.16], to: 3.5.21 }
        expect: { latent: stale-learner-flag }

  - name: to-1.34
    path:
      - [3.5.15, 3.5.16, 3.5.24]
      - [3.5.21, 3.5.24]
      - [3.6.4, 3.6.5]
    except:
      - when: { from: [3.5.15, 3.5.16], by: 3.5.21 }
        expect: { reproduces: stale-learner-flag }
