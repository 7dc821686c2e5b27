import { expect } from 'chai';
import { judge } from '../../../harness/checks/judge.ts';
import { SIGNATURES } from '../../../harness/checks/signatures/index.ts';
import { loadCases } from '../../../harness/commands/load.ts';
import { fatalLine } from '../../../harness/etcd/log-lines.ts';
import { redact } from '../../../harness/etcd/redact.ts';
import { eventsOf, lastAttempt, stepsOf } from '../../../harness/model/record.ts';
import { mismatch } from '../../../harness/report/account.ts';
import { realRecord, realRecordNames } from '../../support/records.ts';

/** No procedure shows these every time, so their matrices are not among the bundled ones. */
const NEED_LUCK = { 'last-voter-reads-stale': 'examples/last-voter.yaml' };

describe('each bundled signature', () => {
  const recorded = realRecordNames().flatMap((it) => judge(realRecord(it)).signatures);

  for (const { bug } of SIGNATURES) {
    it(`${bug.id} has a matrix with a case on each side, and a record of a real run`, async () => {
      const expectations = (await loadCases([bug.matrix ?? NEED_LUCK[bug.id]])).map(
        (it) => it.expect,
      );
      expect(expectations).to.deep.include({ reproduces: [bug.id] });
      expect(expectations).to.include('healthy');
      expect(recorded).to.include(bug.id);
    });
  }
});

/** What a test may change in a record. */
function partsOf(record) {
  const attempt = lastAttempt(record);
  const observations = eventsOf(attempt, 'observation');
  return {
    logs: attempt.logs,
    steps: stepsOf(record.header),
    snapshots: eventsOf(attempt, 'snapshot-received'),
    observations,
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
const refuseWith = (message) => failWith({ kind: 'refused', text: message, message });
const without = (name) => (parts) => {
  for (const { action } of parts.steps) if (action.do === name) action.do = 'status';
  if (name === 'enable-auth') for (const { auth = {} } of parts.views) auth.enabled = false;
};
const unforced = ({ steps }) => steps.forEach((it) => delete it.action.forceNewCluster);
/** Each minor version becomes this many later. */
const later =
  (minors) =>
  ({ observations, views }) => {
    const shift = (version) => version?.replace(/(?<=^3\.)\d+/, (it) => Number(it) + minors);
    for (const it of observations.flatMap((it) => it.roster)) it.version = shift(it.version);
    for (const it of views)
      Object.assign(it, { server: shift(it.server), cluster: shift(it.cluster) });
    for (const it of observations) it.due = shift(it.due);
  };
const allOn =
  (version) =>
  ({ observations }) => {
    for (const it of observations.flatMap((it) => it.roster)) it.version = version;
  };
const loseAWrite = ({ last }) => (last.views[0].writes = { checked: 1, lost: 1, examples: ['a'] });
const callIn = (steps) => steps.findLast((it) => it.action.do === 'call').action;
const unknown = { id: 'abc', name: '', learner: false, peerUrls: [], clientUrls: [] };

/** For each signature: a real run that has the bug, and changes after which it is another one. */
const NEAR_MISSES = {
  'force-after-crash/affected': {
    'members that diverge with no crash': without('kill'),
    'a forced start that dropped nothing': unlog('discarding uncommitted'),
    'a lost write': loseAWrite,
  },
  'crash-in-compaction/affected': {
    'an alarm with no kill': without('kill'),
    'a fixed release': allOn('3.5.37'),
    'an alarm beside members that have diverged': ({ last }) => last.views[0].revision++,
  },
  'watch-after-resumed-compaction/affected': { 'a missed deletion with no kill': without('kill') },
  'revision-after-compaction/affected': {
    'a lower revision with no failed compaction': unlog('compaction encountered error'),
    'a fixed release': allOn('3.5.37'),
  },
  'crash-after-defrag/affected': {
    'a member that is ahead with no defragmentation': without('defrag'),
    'a fixed release': allOn('3.5.37'),
  },
  'watch-across-snapshot/affected': {
    'repeated events with no snapshot': unlog('applied snapshot'),
  },
  'watch-from-minus-one/affected': {
    'missed events with no such watch': ({ steps }) => steps.forEach((it) => delete it.action.from),
    'a fixed release': allOn('3.5.37'),
  },
  'torn-wal/affected': {
    'another fatal error': unlog('max entry size limit'),
    'a WAL that nothing tore': (parts) => ['kill', 'tear-wal'].forEach((it) => without(it)(parts)),
  },
  'nested-txn-permissions/affected': {
    'a txn that is not nested': ({ steps }) => (callIn(steps).body.success = []),
    'a txn of root': ({ steps }) => delete callIn(steps).as,
    'no authentication': without('enable-auth'),
    'a fixed release': allOn('3.5.37'),
  },
  'txn-put-permissions/affected': {
    'a plain put in the txn': ({ steps }) =>
      delete callIn(steps).body.success[0].request_put.prev_kv,
  },
  'permissions-under-alarm/affected': {
    'a deletion with no alarm': ({ observations }) =>
      observations.forEach((it) => delete it.isFull),
  },
  'nested-txn-quota/affected': { 'a fixed release': allOn('3.6.18') },
  'lease-keys-permissions/affected': {
    'a call that asks for no keys': ({ steps }) => delete callIn(steps).body.keys,
  },
  'txn-with-refused-range/affected': {
    'a txn that has no range': ({ steps }) => callIn(steps).body.success.pop(),
    'a refusal that is not for the range': ({ steps }) =>
      (steps.findLast((it) => it.refused).refused = 'too many operations'),
    'a lost write': loseAWrite,
    'members of 3.7': allOn('3.7.5'),
  },
  'txn-between-patches/affected': {
    'a txn that both patches check alike': ({ steps }) =>
      delete callIn(steps).body.success[0].request_put.prev_kv,
    'members of one patch': allOn('3.5.19'),
    'a member that is ahead on the later patch': ({ observations }) => {
      for (const it of observations.flatMap((it) => it.roster))
        it.version = it.version === '3.5.19' ? '3.5.30' : '3.5.19';
    },
  },
  'keys-only-lease/affected': {
    'a range with values': ({ steps }) => delete callIn(steps).body.keys_only,
    'another field': failWith({ about: 'kvs.0.version' }),
  },
  'unknown-sort-target/affected': {
    'a sort target that exists': ({ steps }) => (callIn(steps).body.sort_target = 'MOD'),
    'a panic elsewhere': failWith({ frame: 'mvcc.(*store).Range' }),
  },
  'last-voter/affected': {
    'a stale read with no removal': without('remove'),
    'a stale read beside a third voter': ({ observations }) =>
      observations.forEach((it) => it.roster.push({ member: 'm99', state: 'stopped' })),
  },
  'put-after-deletion/affected': {
    'a deletion that has an end': ({ steps }) =>
      (callIn(steps).body.success[0].request_delete_range.range_end = 'zzz'),
    'a put of a new value': ({ steps }) =>
      delete callIn(steps).body.success[1].request_put.ignore_value,
  },
  'compaction-of-recreated-key/affected': {
    'no compaction': without('compact'),
    'a put of a key before the deleted ones': ({ steps }) =>
      (steps.find((it) => it.action.rpc === 'Txn').action.body.success[1].request_put.key = 'z'),
  },
  'learner-promotion/affected': {
    'voters that were never promoted': without('promote'),
    'another refusal': refuseWith('etcdserver: ID exists'),
  },
  'zombie-members/affected': {
    'members that are listed with no restore': without('restore'),
    'members that no store holds': ({ last, views }) =>
      views.forEach((it) => (it.store &&= last.roster.map((it) => ({ ...unknown, ...it })))),
    'another unknown member beside them': ({ last }) =>
      last.views[0].members.push(unknown) && (last.checkpoint = 'check'),
  },
  'two-peer-urls/affected-fresh': {
    'members that answer on no port': ({ last }) =>
      last.views.forEach((view) => view.peerPorts.forEach((it) => (it.answer = 'silent'))),
  },
  'two-peer-urls/hangs-at-stop': {
    'a stop that hangs beside peers that answer': ({ last }) =>
      last.views.forEach((view) => view.peerPorts.forEach((it) => (it.answer = 'answers'))),
  },
  'two-cluster-versions/affected': { 'a lost write': loseAWrite },
  'cluster-version-lag/older-binary': {
    'a version that lags with every member new': (parts) => {
      allOn('3.6.4')(parts);
      for (const it of parts.views) it.server = '3.6.4';
      parts.last.due = '3.6';
    },
  },
  'wal-replay-on-3.7/affected': {
    'a record that is unreadable elsewhere': unlog('apply.Apply'),
    'a log that 3.5 never wrote to': allOn('3.7.1'),
  },
  'health-check-stops-3.6/affected': { 'a cluster that never had a v2 API': allOn('3.6.18') },
  'empty-v2-auth-folders/affected': { 'a cluster that never had a v2 API': allOn('3.6.0') },
  'missing-confstate/affected': {
    'another cause': unlog('missing confstate'),
    'another wait': failWith({ text: 'waited 20 s for a leader', code: undefined }),
    'a cluster that never ran 3.4': later(1),
  },
  'first-login-on-3.4/affected': {
    'another nil pointer': unlog('CheckPassword'),
    'users that 3.4 made': later(1),
  },
  'auth-status-mid-upgrade/affected': {
    'the exit of another member': failWith({ member: 'm3' }),
    'a cluster that was never mixed': allOn('3.4.16'),
  },
  'user-added-mid-upgrade/affected': {
    'a user that was added between other minor versions': later(2),
    'a login that every member refuses': failWith({ code: undefined }),
    'another user': failWith({ about: 'bob' }),
  },
  'lease-expiry-mid-upgrade/affected': {
    'a key that stays between 3.6 and 3.7': later(4),
    'a key that stays with authentication off': without('enable-auth'),
    'a lost write': loseAWrite,
  },
  'status-needs-root/affected': {
    'another call that is denied': failWith({ during: 'put' }),
    'a call that is denied to root': ({ steps }) =>
      delete steps.findLast((it) => it.action.as).action.as,
  },
  'rollback-too-late/affected-on-3.6': {
    'a proper downgrade that fails': ({ views, observations }) => {
      for (const it of views) Object.assign(it, { cluster: '3.5.0', storage: undefined });
      for (const it of observations) it.due &&= '3.5';
    },
  },
  'forced-cluster-keeps-learner/affected': {
    'a learner that is listed with no forced start': unforced,
    'another unknown member beside it': ({ last }) => last.views[0].members.push(unknown),
    'a lost write': loseAWrite,
  },
  'forced-cluster-panics/affected': { 'the same panic at an ordinary start': unforced },
  'promote-through-follower/affected': {
    'another timeout': unlog('user name is empty'),
    'a refusal beside the known line': refuseWith('etcdserver: corrupt cluster'),
  },
  'promote-with-old-token/affected': {
    'another timeout': unlog('invalid auth token'),
    'no authentication': without('enable-auth'),
  },
  'add-while-one-is-down/affected': {
    'a refusal that guards the quorum': ({ last }) => (last.roster[0].state = 'stopped'),
    'a refusal with every member up': ({ last }) =>
      last.roster.forEach((it) => (it.state = 'running')),
  },
  'learner-peer-url-update/affected': {
    'a flag that was lost with no update': without('update-peer-url'),
    'a lost write': loseAWrite,
  },
  'restart-after-removal/affected': {
    'another nil pointer': unlog('PromoteMember'),
    'members that were never promoted': without('promote'),
  },
  'backup-from-learner/affected': {
    'a voter that gives no backup': ({ last }) => last.roster.forEach((it) => (it.learner = false)),
  },
  'tokens-after-snapshot/affected': {
    'a member that took no snapshot': unlog('applied snapshot'),
    'a silence for another reason': ({ last }) =>
      last.views.at(-1).unanswered.push('metrics: no answer'),
  },
  'negative-lease-id/affected': {
    'the loss of a positive lease': failWith({ about: '5' }),
    'a loss with no restart': without('start'),
  },
  'crash-under-load/affected': {
    'writes that are lost with no crash': without('kill'),
    'writes that a fixed release loses': allOn('3.5.37'),
    'a write that a member loses without crashing': loseAWrite,
  },
  'restore-keeps-term/affected': {
    'a restore with the tool of 3.5': ({ steps }) =>
      (steps.find((it) => it.action.tool).action.tool.version = '3.5.1'),
    'a member that is ahead with no restart': without('stop'),
    'a lost write': loseAWrite,
  },
  'grant-applied-twice/affected': {
    'a restart after a write': ({ steps }) =>
      (steps.find((it) => it.action.do === 'permit').action.do = 'put'),
    'a member whose roles differ': ({ last }) => (last.views[1].auth.digest = 'other'),
    'a fixed release': allOn('3.4.9'),
  },
  'permissions-after-snapshot/affected': {
    'a member that took no snapshot': ({ snapshots }) =>
      snapshots.forEach((it) => (it.member = 'm9')),
    'a write that an old member lacks': loseAWrite,
  },
  'watch-after-partition/affected': { 'early events with no snapshot': unlog('applied snapshot') },
  'watch-at-compaction/affected': { 'a missed deletion with no compaction': without('compact') },
  'crash-after-shrinking/affected': {
    'a quorum that is lost at a clean stop': without('kill'),
    'a member that asks for no vote': unlog('Vote request'),
  },
  'confstate-after-snapshot/affected': {
    'an old ConfState with no snapshot': ({ snapshots }) =>
      snapshots.forEach((it) => (it.member = 'm1')),
    'an old ConfState on a member that missed no change': ({ observations }) =>
      observations.forEach(({ roster }) => (roster[1].state = 'running')),
    'a ConfState that was never true': ({ last }) =>
      last.views.find((it) => it.member === 'm2').confState.push({ id: 'abc', learner: false }),
  },
  'removal-after-snapshot/affected': { 'the same panic with no removal': without('remove') },
  'interrupted-defrag/affected': {
    'keys that come back with no crash': without('kill'),
    'a lost write': ({ last }) => (last.views[0].writes.lost = 1),
  },
  'downgrade-on-3.5/affected': { 'a lost write': loseAWrite },
  'snapshot-of-denied-writes/affected': {
    'the same panic with no authentication': without('enable-auth'),
    'the same panic on another release': allOn('3.5.37'),
  },
  'snapshot-of-alarm-lists/affected': { 'the same panic with no listing': without('alarm-list') },
  'old-user-changes-password/affected': {
    'another nil pointer': unlog('UserChangePassword'),
    'users that 3.4 made': later(1),
  },
  'apiserver-after-restore/affected': {
    'a stale cache with no restore': without('restore'),
    'a stale cache after a revision bump': ({ steps }) =>
      steps.forEach((it) => (it.action.bump = 1000)),
  },
  'moved-peer-url/affected': { 'peer URLs that differ with no change': without('update-peer-url') },
  'wiped-member/affected': { 'a log that is lost with no wipe': without('wipe') },
};

describe('a bug that shows in two ways', () => {
  it('is known in both', () => {
    const outcomes = ['affected', 'stalled'].map(
      (it) => judge(realRecord(`watch-from-minus-one/${it}`)).outcome,
    );
    expect(outcomes).to.deep.equal(['reproduced', 'reproduced']);
  });
});

describe('a near miss stays broken', () => {
  it('for every signature', () => {
    const covered = Object.keys(NEAR_MISSES).flatMap((it) => judge(realRecord(it)).signatures);
    expect(covered).to.include.members(SIGNATURES.map((it) => it.bug.id));
  });

  for (const [name, changes] of Object.entries(NEAR_MISSES)) {
    for (const [what, change] of Object.entries(changes)) {
      it(`${what}, in ${name}`, () => {
        const record = realRecord(name);
        change(partsOf(record));
        const { outcome, summary } = judge(record);
        expect(outcome, summary).to.equal('broken');
      });
    }
  }
});

describe('a matrix that was written before its bug was bundled', () => {
  function verdictWith(header) {
    const record = realRecord('removal-after-snapshot/affected');
    Object.assign(record.header, header);
    return judge(record);
  }

  it('may still expect its failure as `broken`', () => {
    expect(verdictWith({ expect: { broken: 'unknown remote peer' } }).asExpected).to.be.true;
    expect(verdictWith({ expect: { broken: 'another failure' } }).asExpected).to.be.false;
  });

  it('must name the bundled signature beside its own, if both match', () => {
    const signatures = [{ id: 'mine', title: 'Mine', log: 'unknown remote peer' }];
    const alone = verdictWith({ signatures, expect: { reproduces: ['mine'] } });
    const both = verdictWith({ signatures, expect: { reproduces: alone.signatures } });
    expect([alone.asExpected, both.asExpected]).to.deep.equal([false, true]);
  });
});

describe('a signature', () => {
  it('matches in a redacted log as in a whole one', () => {
    const phrases = SIGNATURES.flatMap((it) => it.phrases ?? []);
    // A user's backup is only ever restored where the log is JSON.
    const isJson = (record) =>
      Object.values(lastAttempt(record).logs).every(
        (it) =>
          it.slice(0, 50).some((line) => line.startsWith('{')) && !/ [IWN] \| /.test(it.join()),
      );
    const records = realRecordNames()
      .map((it) => realRecord(it))
      .filter(isJson);
    expect(records).to.have.length.above(20);
    for (const record of records) {
      const { outcome, signatures } = judge(record);
      const { logs, events } = lastAttempt(record);
      for (const member of Object.keys(logs))
        logs[member] = logs[member].map((it) => redact(it, phrases));
      for (const it of events.filter((it) => it.kind === 'exit'))
        it.text = it.message = fatalLine(logs[it.member]);
      expect(judge(record), record.header.matrix.name).to.deep.include({ outcome, signatures });
    }
  });
});

describe("a matrix's own signature for a divergence", () => {
  function verdictWith(signature) {
    const record = realRecord('crash-after-defrag/affected');
    // With no defragmentation, the bundled signature does not match.
    without('defrag')(partsOf(record));
    const signatures = [{ id: 'mine', title: 'Mine', ...signature }];
    Object.assign(record.header, { signatures, expect: { reproduces: ['mine'] } });
    return judge(record);
  }

  it('explains every failure that comes of it', () => {
    expect(verdictWith({ diverges: true })).to.include({ outcome: 'reproduced', asExpected: true });
  });

  it('does not match if its other conditions do not hold', () => {
    expect(verdictWith({ diverges: true, log: 'never logged' }).signatures).to.be.empty;
  });

  it('is told which failure it has left unexplained', () => {
    const verdict = verdictWith({ error: 'is at revision' });
    const result = { ...verdict, expected: { reproduces: ['mine'] } };
    expect(mismatch({ verdict, result })).to.include(
      'No signature explains the failure of hashes-agree',
    );
  });
});
