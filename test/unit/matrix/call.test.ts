import { expect } from 'chai';
import { casesOf } from '../../../harness/commands/load.ts';
import { actionsOf } from '../../../harness/model/plan.ts';
import { unmetPart } from '../../../harness/requests/returns.ts';
import { caseOf, planOf } from '../../support/cases.ts';

const pathWith = (call) => `path: [3.6.18, { call: ${call} }]`;

describe('a `call` step', () => {
  it('takes the types of its fields from the API, and its lists for lists and not for a grid', () => {
    const body =
      '{ compare: [{ key: 007, version: "3", result: LESS }], success: [request_put: { key: { hex: ff }, prev_kv: yes }] }';
    expect(caseOf(pathWith(`{ rpc: Txn, body: ${body} }`)).path[0].step.body).to.deep.equal({
      compare: [{ key: '007', version: 3, result: 'LESS' }],
      success: [{ request_put: { key: { hex: 'ff' }, prev_kv: true } }],
    });
  });

  it('is the only step whose `body` makes no grid', () => {
    const path = [
      '3.4.16',
      { v2: { path: '/keys/a', method: 'PUT', body: ['value=a', 'value=b'] } },
    ];
    expect(casesOf({ cases: [{ name: 'c', path }] }, 'm.yaml')).to.have.length(2);
  });

  for (const [call, message] of [
    ['{ rpc: range }', 'Did you mean "Range"?'],
    ['{ rpc: Watch }', 'unknown value "Watch"'],
    ['{ rpc: Range, body: { keysOnly: true } }', 'Did you mean "keys_only"?'],
    ['{ rpc: Range, body: { limit: many } }', 'body.limit: must be a whole number'],
    ['{ rpc: Range, body: { sort_order: Ascend } }', 'ASCEND'],
    ['{ rpc: Put, returns: { kvs: [] } }', 'unknown key "kvs"'],
    ['{ rpc: Txn, body: { compare: [{ version: 1, lease: 1 }] } }', 'only one of'],
    [
      '{ rpc: MemberAdd, body: { peerURLs: ["http://m9:2380"] }, refused: x }',
      'etcd would dial it',
    ],
    ['{ rpc: MemberRemove, body: { ID: m2 } }', 'use the step `remove`'],
    ['{ rpc: MoveLeader, body: { targetID: m7 } }', 'there is no m7'],
    ['{ rpc: Range, as: alice }', 'needs authentication'],
  ]) {
    it(`refuses ${call}, with its line`, () => {
      expect(() => planOf(pathWith(call)))
        .to.throw(/^m\.yaml:2/)
        .with.property('message')
        .that.includes(message);
    });
  }

  it('holds a reply only to the fields of `returns`, where a zero matches what is left out', () => {
    const reply = { count: 1, kvs: [{ key: 'a', value: { hex: 'ff' } }] };
    const unmet = (returns) => unmetPart('RangeResponse', returns, reply)?.path;
    expect(unmet({ more: false, kvs: [{ value: { hex: 'FF' }, lease: 0 }] })).to.be.undefined;
    expect([{ kvs: [] }, { kvs: [{ lease: 7 }] }, { header: {} }].map(unmet)).to.deep.equal([
      'kvs',
      'kvs.0.lease',
      'header',
    ]);
  });
});

describe('a case with `compare`', () => {
  const compared = (path, ...more) =>
    planOf('cluster: { compare: true }', `path: ${path}`, ...more);

  it('has a reference of the release before each hop, and compares at each turn', () => {
    const actions = actionsOf(compared('[3.5.37, enable-auth, 3.6.18, 3.7.5]')).flatMap((it) =>
      it.do === 'start-reference'
        ? it.launch.version
        : ['start', 'compare'].includes(it.do)
          ? it.do
          : [],
    );
    const hop = 'compare start compare start compare start compare';
    expect(actions.join(' ')).to.equal(`3.5.37 ${hop} 3.6.18 ${hop}`);
  });

  it('refuses what would write or compact behind its back, and releases before 3.4', () => {
    expect(() => compared('[3.6.18]', 'clients: kube-apiserver')).to.throw(
      'cannot be used with `clients`',
    );
    expect(() =>
      compared('[3.6.18, { to: 3.7.5, flags: { auto-compaction-retention: 1s } }]'),
    ).to.throw('auto-compaction-retention');
    expect(() => compared('[3.3.15]')).to.throw('needs etcd 3.4 or later');
  });
});
