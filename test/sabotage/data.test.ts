import { expect } from 'chai';
import {
  behindItsBack,
  expectCaught,
  patch,
  patchNumber,
  useSabotage,
} from '../support/sabotage.ts';

// 0x12345678, which the store has as eight bytes and as a varint.
const LEASE = 305419896;
const cluster = { flags: { 'bcrypt-cost': 4 } };
const SETUP = [
  '3.5.21',
  { add: 'learner' },
  'enable-auth',
  { 'add-role': 'writer' },
  { permit: { role: 'writer', prefix: '/app/' } },
  { 'add-user': { name: 'alice', role: 'writer' } },
  { 'grant-lease': LEASE },
  { put: 10 },
];

const TARGETS = { 'one voter': 'm2', 'a learner': 'm4', 'every member': 'all' };

/** The damage; the checks that catch it wherever it is; and those that need a sound member. */
const DAMAGE = {
  'a key is gone': [
    (it) => patch(it, 'keys/000001', 'keys/00000x'),
    ['writes-kept'],
    ['hashes-agree'],
  ],
  'a value is wrong': [(it) => patch(it, 'value 3', 'value x'), ['writes-kept'], ['hashes-agree']],
  'a leased key is gone': [(it) => patch(it, `${LEASE}/key`, `${LEASE}/kex`), ['items-kept'], []],
  'a lease is gone': [
    (it) => {
      patch(it, '\x12\x34\x56\x78', '\x12\x34\x56\x79');
      patch(it, '\xf8\xac\xd1\x91\x01', '\xf9\xac\xd1\x91\x01');
    },
    ['items-kept'],
    ['leases-agree'],
  ],
  'a user is gone': [(it) => patch(it, 'alice', 'alicf'), ['items-kept'], ['auth-agrees']],
  'a permission is gone': [(it) => patch(it, '/app/', '/apo/'), ['items-kept'], ['auth-agrees']],
};

const STORE_DAMAGE = {
  'is empty': (it) => patch(it, /members(?!_removed)/g, 'memberr'),
  'has wrong peer URLs': (it) =>
    patch(it, '"peerURLs":["http://127.0.0.1', '"peerURLs":["http://127.0.0.2'),
};

/** Damage that is only a difference between members. */
const DIVERGENCE = {
  'entries are applied twice': [
    (it) => patchNumber(it, 'consistent_index', (index) => index - 5n),
    'revisions-agree',
  ],
  'the auth revision is ahead': [
    (it) => patchNumber(it, 'authRevision', (it) => it + 1n),
    'auth-agrees',
  ],
};

describe('damage to the data of a real cluster', () => {
  const run = useSabotage();

  /** Stops the target, damages its database, and starts it. */
  function damaged(member, damage, hooks = {}, after = []) {
    const path = [...SETUP, { stop: member }, { start: member }, ...after];
    const onStop = ({ title, members }) =>
      damage(members.find((it) => title === `stop ${it.name}`));
    return run({ cluster, path }, { stop: onStop, ...hooks });
  }

  it('is absent from the control, which is healthy', async () => {
    const { result } = await damaged('all', () => undefined);
    expect(result.outcome, result.summary).to.equal('healthy');
  });

  for (const [target, member] of Object.entries(TARGETS)) {
    for (const [name, [damage, always, bySoundMembers]] of Object.entries(DAMAGE)) {
      it(`is caught when ${name} on ${target}`, async () => {
        expectCaught(
          await damaged(member, damage),
          ...always,
          ...(member === 'all' ? [] : bySoundMembers),
        );
      });
    }
    // While they run, since members that restart write their records again.
    for (const [name, damage] of Object.entries(STORE_DAMAGE)) {
      it(`is caught when the member store ${name} on ${target}`, async () => {
        const status = ({ members }) =>
          members.filter((it) => [it.name, 'all'].includes(member)).forEach(damage);
        const path = ['3.5.21', { add: 'learner' }, 'check', 'status'];
        expectCaught(await run({ path }, { status }), 'store-matches');
      });
    }
    if (member === 'all') continue;

    for (const [name, [damage, check]] of Object.entries(DIVERGENCE)) {
      it(`is caught when ${name} on ${target}`, async () =>
        expectCaught(await damaged(member, damage), check));
    }

    it(`is caught when ${target} is compacted to another revision`, async () => {
      const compact = (step) =>
        behindItsBack(step, ({ kv }) => kv.compact({ revision: 6, physical: true }));
      const damage = (it) => patchNumber(it, 'CompactRev', () => 4n);
      // The step after the compaction waits for every member to apply it.
      const path = [...SETUP, 'status', 'check', { stop: member }, { start: member }];
      const stop = ({ members }) => damage(members.find((it) => it.name === member));
      expectCaught(await run({ cluster, path }, { 'put 10': compact, stop }), 'compactions-agree');
    });

    it(`is caught in a key that no step wrote, on ${target}`, async () => {
      const write = (step) =>
        behindItsBack(step, (etcd) => etcd.put('/other').value('innocent').exec());
      const caught = await damaged(member, (it) => patch(it, 'innocent', 'tampered'), {
        'grant-lease': write,
      });
      expectCaught(caught, 'hashes-agree');
    });
  }

  it("is caught when one voter has lost a user's password", async () => {
    const damage = (it) => patch(it, /(?<=alice\x12.\$2a\$04\$.{30}).{4}/g, 'AAAA'); // eslint-disable-line no-control-regex
    expectCaught(await damaged('m2', damage), 'takes-writes', 'serves-reads');
  });

  for (const alarm of ['Nospace', 'Corrupt']) {
    it(`is caught when a ${alarm.toUpperCase()} alarm is raised`, async () => {
      const raise = (step) =>
        behindItsBack(step, ({ maintenance }) =>
          maintenance.alarm({ action: 'Activate', alarm, memberID: 1 }),
        );
      expectCaught(
        await run({ path: ['3.6.4', 'put'] }, { put: raise }),
        'no-alarm',
        'takes-writes',
      );
    });
  }

  it('is caught when a hop leaves a cluster that refuses every write', async () => {
    const path = ['3.5.24', { to: '3.6.4', flags: { 'quota-backend-bytes': 1 } }];
    expectCaught(await run({ path }), 'takes-writes');
  });

  it('is caught when a forced start loses writes that its member was seen to hold', async () => {
    const path = ['3.5.24', { put: 100 }, { 'force-new-cluster': 'm1' }];
    const lose = ({ members }) => patch(members[0], 'etcd-repro/keys', 'etcd-repro/keyz');
    const caught = await run({ path }, { 'stop m1': lose });
    expectCaught(caught, 'writes-kept');
    expect(caught.result.summary).to.include('lacks 100 of 100');
  });

  it('is caught beside a known bug that ends the case', async () => {
    const path = [
      '3.6.4',
      { put: 3 },
      { restart: 'm2' },
      { restart: { member: 'm1', version: '3.5.21' } },
    ];
    const lose = ({ members }) => patch(members[1], 'keys/000001', 'keys/00000x');
    const { result, verdict } = await run({ path }, { 'stop m2': lose });
    expect([result.outcome, ...result.signatures]).to.deep.equal([
      'broken',
      'binary-older-than-cluster',
    ]);
    expect(verdict.unexplained.map((it) => it.during)).to.include('writes-kept');
  });
});
