import { existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Results } from '../../harness/model/results.ts';
import { repro, resultsIn, scratch } from '../measure.ts';

/** A run that is there to be ended early. Its temporary folder is its own. */
export class LongRun {
  readonly temp = mkdtempSync(join(scratch, 'victim-'));
  readonly out = join(this.temp, 'out');
  readonly child: ReturnType<typeof repro>;
  private said = '';

  constructor(matrix: string) {
    this.child = repro([matrix, '--repeat', '100', '--out', this.out], {
      env: { TMPDIR: this.temp },
    });
    this.child.stderr?.on('data', (text) => (this.said += String(text)));
  }

  /** How many cases it has said are over. */
  get finished(): number {
    return Number([...this.said.matchAll(/\((\d+) of \d+ done/g)].at(-1)?.[1] ?? 0);
  }

  get results(): Results | undefined {
    return existsSync(join(this.out, 'index.html')) ? resultsIn(this.out) : undefined;
  }

  /** Waits for a condition that only the living run can bring about. */
  async until(holds: () => boolean | Promise<boolean>): Promise<void> {
    while (!(await holds())) {
      if (this.child.exitCode !== null || this.child.signalCode !== null)
        throw new Error(`the run ended by itself:\n${this.said}`);
      await delay(20);
    }
  }
}
