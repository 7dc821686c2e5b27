import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { describeInspection } from '../../../../harness/commands/inspect/describe.ts';
import { inspect } from '../../../../harness/commands/inspect/inspect.ts';
import { refusalOf } from '../../../support/refusal.ts';
import { fixture, useSavedFiles } from '../../../support/saved-files.ts';

const row = (id, name, host = name, learner = false) =>
  `${id}, ${name ? '' : 'un'}started, ${name}, http://${host}:2380, , ${learner}`;
const [A, B] = [row('a3f19c0de4b27781', 'a'), row('b7720e5d11c4f903', 'b')];
const C = 'c09e44d7a21b56f8';

const LONE = `${C}, started, c, http://localhost:2380, http://10.0.0.1:2379, false`;

const statusRow = (host, id, leads, index = 9, version = '3.5.21') =>
  `http://${host}:2379, ${id}, ${version}, 20 kB, ${leads}, false, 2, ${index}, ${index}, `;

/** As `endpoint status -w json` prints members with these revisions. */
const statusOf = (...members) =>
  JSON.stringify(
    members.map(({ revision, index = 80, cluster = 1, errors }, at) => ({
      Endpoint: `http://10.0.0.${at}:2379`,
      Status: {
        header: { cluster_id: cluster, revision },
        raftIndex: index,
        raftAppliedIndex: index,
        errors,
      },
    })),
  );

describe("inspect, of etcdctl's output alone", () => {
  const save = useSavedFiles();
  const look = (text) => inspect([save('output', text)]);
  const sound = { revision: 50 };

  for (const [what, text, expected, isOpen = false] of [
    ['a sound list', `${A}\n${B}`, []],
    ['two members at one address', `${A}\n${row(C, 'c', 'a')}`, ['zombie-members']],
    ['a voter that never started', `${A}\n${row(C, '', 'c')}`, ['unstarted-voter']],
    ['a learner', readFileSync(fixture('member-lists/true-learner.table'), 'utf8'), [], true],
    ['a list with no roles', `${A}\n${row(C, '', 'c')}`.replaceAll(', false', ''), [], true],
    [
      'fields',
      '"ID" : 7\n"Name" : ""\n"PeerURL" : "http://c:2380"\n"IsLearner" : false',
      ['unstarted-voter'],
    ],
    ['rows that end in a comma', `${A},\n${row(C, '', 'c')},`, ['unstarted-voter']],
    ['a loopback peer URL beside a routable client URL', LONE, ['peer-url-unreachable']],
    ['a cluster on one host', LONE.replace('10.0.0.1', '127.0.0.1'), []],
    [
      'two leaders',
      [statusRow('a', 'a1', true), statusRow('b', 'b1', true, 90_000)].join('\n'),
      ['several-leaders'],
    ],
    [
      'one id on two nodes',
      [statusRow('a', C, true), statusRow('b', C, true, 90_000)].join('\n'),
      ['one-id-many-members'],
    ],
    [
      'a member far behind',
      [statusRow('a', 'a1', false), statusRow('b', 'b1', true, 90_000)].join('\n'),
      ['member-behind'],
    ],
    ['no leader', `${statusRow('a', 'a1', false)}etcdserver: no leader`, ['no-quorum']],
    [
      'an endpoint that failed',
      `Failed to get the status of endpoint http://b:2379 (context deadline exceeded)\n${statusRow('a', 'a1', true)}`,
      ['member-silent'],
    ],
    [
      'a status that no endpoint gave',
      '{"level":"warn","caller":"v3/retry_interceptor.go:62","msg":"retrying of unary invoker failed"}\n' +
        'Failed to get the status of endpoint http://b:2379 (context deadline exceeded)',
      ['member-silent'],
    ],
    [
      'a downgrade that is enabled',
      'http://a:2379, a1, 3.6.18, 3.5.0, 20 kB, 16 kB, 20%, 2.1 GB, true, false, 2, 9, 9, , 3.5.0, true',
      ['downgrade-enabled'],
    ],
    ['a sound status', statusOf(sound, sound), []],
    ['two revisions at one index', statusOf(sound, { revision: 40 }), ['members-diverged']],
    ['a member that lags', statusOf(sound, { revision: 40, index: 70 }), [], true],
    ['two cluster ids', statusOf(sound, { revision: 2, cluster: 2 }), ['cluster-id-mismatch']],
    ['an alarm', statusOf({ ...sound, errors: ['memberID:7 alarm:NOSPACE '] }), ['alarm-raised']],
    [
      'a status with no revisions',
      `http://a:2379, ${C}, 3.5.21, 20 kB, true, false, 2, 9, 9, `,
      [],
      true,
    ],
  ]) {
    it(`judges ${what}`, async () => {
      const { findings, doubts, listings } = await look(text);
      expect(findings.map((it) => it.signature)).to.deep.equal(expected);
      expect([listings.length, doubts.length]).to.deep.equal([1, isOpen ? 1 : 0]);
    });
  }

  const findingsIn = async (...texts) =>
    (await inspect(texts.map((it, index) => save(`node-${index}`, it)))).findings;

  it('finds the member that is listed and gave no status, and says which rollback is open', async () => {
    const list = [A, B, row(C, 'c')].join('\n');
    const a = statusRow('a', 'a3f19c0de4b27781', true, 9, '3.6.18');
    const b = statusRow('b', 'b7720e5d11c4f903', false);
    const [silent, ...others] = await findingsIn(list, `${a}\n${b}`);
    expect(others).to.be.empty;
    expect(silent).to.deep.include({ signature: 'member-silent', members: [C] });
    expect(silent.facts.join()).to.include('a plain rollback still works');
    // Without --cluster, etcdctl asks only one member.
    expect(await findingsIn(list, a)).to.be.empty;
    expect(await findingsIn(list, a, b, statusRow('c', C, false))).to.be.empty;
  });

  it('reads both a list and a status from one file', async () => {
    const statuses = [
      statusRow('a', 'a3f19c0de4b27781', true),
      statusRow('b', 'b7720e5d11c4f903', false),
    ];
    const findings = await findingsIn([A, B, row(C, 'c'), ...statuses].join('\n'));
    expect(findings.map((it) => it.members)).to.deep.equal([[C]]);
  });

  it("compares the members' lists with each other", async () => {
    const signaturesIn = async (...texts) => (await findingsIn(...texts)).map((it) => it.signature);
    expect(await signaturesIn(`${A}\n${B}`, `${B}\n${A}`)).to.be.empty;
    expect(await signaturesIn(`${A}\n${B}`, `${A}\n${B.replace('false', 'true')}`)).to.deep.equal([
      'member-lists-differ',
    ]);
    // A record that has lost its name is no member that never started.
    expect(await signaturesIn(`${A}\n${row(C, 'c')}`, `${A}\n${row(C, '', 'c')}`)).to.be.empty;
    expect(await signaturesIn(LONE, LONE.replace(' c,', ' d,'))).to.deep.equal([
      'one-id-many-members',
    ]);
  });

  it('refuses a status that is cut short', async () => {
    expect(await refusalOf(look(statusOf(sound, sound).slice(0, -20)))).to.include('is cut short');
  });
});

describe('the text of an inspection', () => {
  const save = useSavedFiles();

  it('gives the remedy of each alarm', async () => {
    const errors = ['memberID:1 alarm:NOSPACE ', 'memberID:1 alarm:CORRUPT '];
    const inspection = await inspect([save('status.json', statusOf({ revision: 5, errors }))]);
    const remedies = inspection.findings.flatMap((it) => it.workarounds);
    expect(new Set(remedies).size).to.be.above(1);
    for (const it of remedies) expect(describeInspection(inspection, 'repro')).to.include(it);
  });
});
