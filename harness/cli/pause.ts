import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Pause } from '../model/live-step.ts';
import { describePause } from '../report/pause.ts';
import { ReproError } from '../util/errors.ts';

export function ensureTerminal(): void {
  if (process.stdin.isTTY) return;
  throw new ReproError(
    '--pause-at waits for Enter, so it needs a terminal. In a script, use an `exec` step.',
  );
}

export async function waitForEnter(pause: Pause, signal: AbortSignal): Promise<void> {
  process.stderr.write(`\n${describePause(pause)}\n`);
  if (process.stdin.readableEnded) return;
  // The terminal stays as it is, so that Ctrl-C is a signal as at any other time.
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  lines.once('line', () => lines.close());
  await once(lines, 'close');
}
