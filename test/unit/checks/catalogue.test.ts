import { expect } from 'chai';
import { judge } from '../../../harness/checks/judge.ts';
import { SIGNATURES } from '../../../harness/checks/signatures/index.ts';
import { loadCases } from '../../../harness/commands/load.ts';
import { eventsOf, lastAttempt } from '../../../harness/model/record.ts';
import { realRecord, realRecordNames } from '../../support/records.ts';

describe('each bundled signature', () => {
  const recorded = realRecordNames().flatMap((it) => judge(realRecord(it)).signatures);

  for (const { bug } of SIGNATURES) {
    it(`${bug.id} has a matrix with a case on each side, and a record of a real run`, async () => {
      const expectations = (await loadCases([bug.matrix])).map((it) => it.expect);
      expect(expectations).to.deep.include({ reproduces: [bug.id] });
      expect(expectations).to.include('healthy');
      expect(recorded).to.include(bug.id);
    });
  }
});

/** What a test may change in a record: its observations, failures and logs. */
function partsOf(record) {
  const attempt = lastAttempt(record);
  const observations = eventsOf(attempt, 'observation');
  return {
    logs: attempt.logs,
    last: observations.at(-1),
    views: observations.flatMap((it) => it.views),
    failure: eventsOf(attempt, 'failure')[0],
  };
}

const unlog = (words) => (parts) => {
  for (const [member, lines] of Object.entries<string[]>(parts.logs))
    parts.logs[member] = lines.map((it) => it.replaceAll(words, ''));
};
const failWith = (change) => (parts) => Object.assign(parts.failure, change);
const allOn = (server) => (parts) => parts.views.forEach((it) => (it.server = server));
const loseAWrite = ({ last }) => (last.views[0].writes = { checked: 1, lost: 1, examples: ['a'] });
const unknown = { id: 'abc', name: '', learner: false, peerUrls: [], clientUrls: [] };

describe('a signature of the catalogue does not excuse', () => {
  for (const [matrix, what, change] of [
    ['wal-replay-on-3.7', 'a record that is unreadable elsewhere', unlog('apply.Apply')],
    ['first-login-on-3.4', 'another nil pointer', unlog('CheckPassword')],
    ['restart-after-removal', 'another nil pointer', unlog('PromoteMember')],
    ['auth-status-mid-upgrade', 'the exit of another member', failWith({ member: 'm3' })],
    ['missing-confstate', 'another cause', unlog('missing confstate')],
    ['missing-confstate', 'another wait', failWith({ text: 'waited 20 s for a leader' })],
    ['user-added-mid-upgrade', 'a cluster that was never mixed', allOn('3.5.21')],
    [
      'user-added-mid-upgrade',
      'a login that every member refuses',
      failWith({ text: 'etcdserver: authentication failed, invalid user ID or password' }),
    ],
    ['lease-expiry-mid-upgrade', "a member on its leader's version", allOn('3.2.21')],
    ['status-needs-root', 'another call that is denied', failWith({ during: 'put' })],
    ['promote-through-follower', 'another timeout', unlog('user name is empty')],
    [
      'add-while-one-is-down',
      'a refusal that guards the quorum',
      ({ last }) => (last.roster[0].state = 'stopped'),
    ],
    [
      'add-while-one-is-down',
      'a refusal with every member up',
      ({ last }) => last.roster.forEach((it) => (it.state = 'running')),
    ],
    [
      'learner-peer-url-update',
      'a flag that was lost with no update',
      ({ views }) => views.flatMap((it) => it.members).forEach((it) => (it.peerUrls = [])),
    ],
    ['learner-peer-url-update', 'a lost write', loseAWrite],
    ['forced-cluster-keeps-learner', 'a lost write', loseAWrite],
    ['tokens-after-snapshot', 'a member that took no snapshot', unlog('applied snapshot')],
    [
      'tokens-after-snapshot',
      'a silence for another reason',
      ({ last }) => last.views.at(-1).unanswered.push('metrics: no answer'),
    ],
    [
      'negative-lease-id',
      'the loss of a positive lease',
      failWith({ text: 'm1 has lost lease 5, and still holds its key' }),
    ],
  ]) {
    it(`${what}, in ${matrix}`, () => {
      const record = realRecord(`${matrix}/affected`);
      change(partsOf(record));
      expect(judge(record).outcome).to.equal('broken');
    });
  }
});

describe('a learner that a forced start kept', () => {
  it('is no zombie, though another unknown member beside it is', () => {
    const record = realRecord('forced-cluster-keeps-learner/affected');
    expect(judge(record).signatures).to.deep.equal(['learner-survives-force']);
    partsOf(record).last.views[0].members.push(unknown);
    expect(judge(record).signatures).to.have.members(['learner-survives-force', 'zombie-members']);
  });
});
