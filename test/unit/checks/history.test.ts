import { expect } from 'chai';
import { judge } from '../../../harness/checks/judge.ts';
import { eventsOf, lastAttempt } from '../../../harness/model/record.ts';
import { realRecord } from '../../support/records.ts';

/** The verdict on real traffic, once `change` has had its way with it. */
function verdictWith(change) {
  const record = realRecord('way-back/roll-back-mid-hop');
  const attempt = lastAttempt(record);
  const calls = eventsOf(attempt, 'call');
  // The longest is a replay of the whole history.
  const [replay] = eventsOf(attempt, 'watch').sort((a, b) => b.changes.length - a.changes.length);
  change({ attempt, calls, replay, puts: calls.filter((it) => it.op === 'put' && it.reply) });
  return judge(record);
}

describe("the traffic's history", () => {
  const faults = {
    'a repeated event': [
      'watches-right',
      ({ replay: { changes } }) => changes.splice(3, 0, changes[3]),
    ],
    'reordered events': [
      'watches-right',
      ({ replay: { changes } }) => changes.splice(3, 2, changes[4], changes[3]),
    ],
    'a dropped event': ['watches-right', ({ replay }) => replay.changes.splice(3, 1)],
    'an event from before the start': ['watches-right', ({ replay }) => (replay.from += 1)],
    'a stale read': [
      'reads-right',
      ({ calls }) => (calls.findLast((it) => it.reply?.value).reply.value = 'v0'),
    ],
    'a swap that should have failed': [
      'reads-right',
      ({ calls }) => (calls.find((it) => it.op === 'swap' && it.reply?.done).expected = 'v0'),
    ],
    'a read from the past': [
      'revisions-in-order',
      ({ calls }) =>
        (calls.findLast((it) => it.key === 'leased' && it.op === 'get').reply.revision -= 5),
    ],
  };
  for (const [name, [check, change]] of Object.entries(faults)) {
    it(`with ${name} fails ${check} alone`, () => {
      const { outcome, unexplained } = verdictWith(change);
      expect([outcome, ...new Set(unexplained.map((it) => it.during))]).to.deep.equal([
        'broken',
        check,
      ]);
    });
  }

  it('may hold a write that timed out and was applied, or one that was not', () => {
    const { outcome } = verdictWith(({ attempt, puts: [, , put] }) => {
      Object.assign(put, { reply: undefined, error: 'etcdserver: request timed out' });
      attempt.events.splice(attempt.events.indexOf(put), 0, { ...put, value: 'never' });
    });
    expect(outcome).to.equal('healthy');
  });

  it('does not blame etcd for a lease that nobody renewed for its whole TTL', () => {
    const afterMs = (ms) =>
      verdictWith(({ calls }) => {
        const renewal = calls.findLast((it) => it.op === 'renew');
        Object.assign(renewal, {
          start: renewal.start + ms,
          end: renewal.end + ms,
          reply: { ...renewal.reply, done: false },
        });
      });
    expect(afterMs(0).summary).to.equal('a lease that was being renewed expired');
    expect(afterMs(30_000).outcome).to.equal('healthy');
    expect(afterMs(30_000).unchecked.join()).to.include('went unrenewed');
  });
});
