import { declare } from '../declared.ts';
import { upstream } from '../signature.ts';

export const v2EntryInWal = declare({
  id: 'v2-entry-in-wal',
  title: '3.6 crashes on a v2 request that is left in the log',
  explanation:
    'At its start a member replays every entry since its last snapshot, and 3.6 panics at a v2 ' +
    'request. Nobody need have used the v2 API: up to 3.4, each GET /health is such a request.',
  issues: upstream('issues/20809'),
  affected: '3.6, with no snapshot since the last v2 request',
  workarounds: ['On 3.5, write until every member has saved a raft snapshot.'],
  matrix: 'health-check-stops-3.6',
  log: 'detected disallowed v2 WAL',
});
