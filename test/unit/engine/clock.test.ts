import { expect } from 'chai';
import { startClock } from '../../../harness/engine/clock.ts';

/** What the clock reads after one tick at each of these loads a core. */
function readAfter(...loads: number[]): Promise<number> {
  const keepAlive = setInterval(() => undefined, 1000);
  return new Promise((resolve) => {
    const clock = startClock(() => {
      if (loads.length === 1) {
        clock.stop();
        clearInterval(keepAlive);
        queueMicrotask(() => resolve(clock.elapsedMs()));
      }
      return loads.shift();
    });
  });
}

describe('the clock of a wait', () => {
  it('keeps time up to a load of 3 a core', async () => {
    expect(await readAfter(0, 3)).to.equal(200);
  });

  it('runs slow while the load is higher, and no longer', async () => {
    expect(await readAfter(6, 0)).to.equal(50 + 100);
  });

  it('never runs below a quarter of its pace, so that every wait ends', async () => {
    expect(await readAfter(1000)).to.equal(25);
  });

  it('stands still while this process is frozen', async () => {
    const reading = readAfter(0);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
    expect(await reading).to.equal(100);
  });
});
