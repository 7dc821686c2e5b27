import { mock } from 'node:test';
import { expect } from 'chai';
import { watchForIdling } from '../../../../harness/commands/explore/idling.ts';

describe('a run of a search', () => {
  beforeEach(() => mock.timers.enable({ apis: ['setInterval'] }));
  afterEach(() => mock.timers.reset());

  it('gives up its place when a step lasts, and never while it is only queued', () => {
    let isIdle = false;
    const watch = watchForIdling(() => (isIdle = true));
    mock.timers.tick(60_000);
    expect(isIdle).to.be.false;
    watch.reset();
    mock.timers.tick(5000);
    watch.stop();
    expect(isIdle).to.be.true;
  });
});
