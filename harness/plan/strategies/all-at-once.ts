import { halt, lead, start } from '../moves.ts';
import type { Strategy } from './strategy.ts';

/** Every member stops, then every member starts with the new binary. */
export const allAtOnce: Strategy = (draft, { hop, order, leader }) => {
  const running = order.filter((it) => it.state === 'running');
  if (leader) lead(draft, leader);
  for (const member of running) halt(draft, member, 'stop');
  for (const member of running) start(draft, member, { version: hop.to });
};
