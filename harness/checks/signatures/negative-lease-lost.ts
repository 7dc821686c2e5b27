import { declare } from '../declared.ts';
import { lineInLog } from '../in-log.ts';
import { type Signature, upstream } from '../signature.ts';

export const negativeLeaseLost: Signature = {
  ...declare({
    id: 'negative-lease-lost',
    title: 'A lease with a negative ID is lost at a restart',
    explanation:
      'A client may choose the ID of its lease. At a start, etcd loads only those whose IDs are ' +
      'positive. The keys of the others stay, with no lease left to expire them.',
    issues: upstream('pull/13676', 'pull/14239'),
    affected: 'Up to 3.4.19, 3.5.0 to 3.5.2',
    fixed: '3.4.20, 3.5.3',
    workarounds: ['Let etcd choose the IDs, or choose positive ones.'],
    matrix: 'negative-lease-id',
    during: 'check-lease',
    error: ['has lost lease -', 'still holds its key'],
  }),
  inLog: lineInLog(
    /failed to attach a lease.*"lease-id": ?"-/,
    'etcd has keys of a lease with a negative ID, and has not loaded that lease',
  ),
};
