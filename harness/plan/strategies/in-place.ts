import { lead, restart } from '../moves.ts';
import type { Strategy } from './strategy.ts';

/** One member at a time restarts on its own data, with the new binary. */
export const inPlace: Strategy = (draft, { hop, order, leader }) => {
  for (const member of order.filter((it) => it.state === 'running')) {
    if (leader && draft.leader !== leader) lead(draft, leader);
    restart(draft, member, { version: hop.to });
  }
};
