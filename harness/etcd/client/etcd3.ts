import { createRequire } from 'node:module';
import type * as cockatiel from 'cockatiel';
import type * as etcd3 from 'etcd3';

type Library = typeof etcd3 & Pick<typeof cockatiel, 'noop'>;

let library: Library | undefined;

/** It takes a quarter of a second, which is best spent while a new cluster holds its election. */
export function loadEtcd3(): Library {
  const require = createRequire(import.meta.url);
  return (library ??= {
    ...(require('etcd3') as typeof etcd3),
    noop: (require('cockatiel') as typeof cockatiel).noop,
  });
}
