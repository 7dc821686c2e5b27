import { mock } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { expect } from 'chai';
import { CaseQueue, concurrencyOf } from '../../../harness/runner/queue.ts';

describe('the queue of cases', () => {
  beforeEach(() => mock.timers.enable({ apis: ['setInterval'] }));
  afterEach(() => mock.timers.reset());

  /** The ranks of the cases that have begun after ten seconds, in which none ends. */
  async function begunOf(ranks, concurrency, { idleCores = 1, isStepping = false } = {}) {
    let idleMs = 0;
    const queue = new CaseQueue(concurrency, () => idleMs);
    const begun = new Map();
    for (const rank of ranks)
      void queue.run((onStep) => new Promise(() => begun.set(rank, onStep)), { rank });
    for (let ms = 0; ms < 10_000; ms += 100) {
      await setImmediate();
      if (isStepping) for (const onStep of begun.values()) onStep();
      idleMs += 100 * idleCores;
      mock.timers.tick(100);
    }
    return [...begun.keys()];
  }

  const ONE_AND_TWO_MORE = { working: 1, most: 3 };

  it('starts the most urgent beside those that wait, up to its limit', async () => {
    expect(await begunOf([5, 4, 1, 2, 3], ONE_AND_TWO_MORE)).to.deep.equal([5, 1, 2]);
  });

  it('starts no more on a busy machine', async () => {
    expect(await begunOf([1, 2], ONE_AND_TWO_MORE, { idleCores: 0.2 })).to.deep.equal([1]);
  });

  it('starts no more beside a case that gets on', async () => {
    expect(await begunOf([1, 2], ONE_AND_TWO_MORE, { isStepping: true })).to.deep.equal([1]);
  });

  it('never exceeds the number that the user gave', async () => {
    expect(await begunOf([1, 2, 3], concurrencyOf(2))).to.deep.equal([1, 2]);
  });
});
