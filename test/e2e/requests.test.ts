import { join } from 'node:path';
import { expect } from 'chai';
import { eventsOf, lastTry, runCase } from '../../harness/index.ts';
import { useCommand } from '../support/command.ts';

describe('requests, on real etcd', () => {
  const place = useCommand();

  async function run(cluster, ...path) {
    const { result, load } = await runCase({ cluster, path }, { out: join(place.folder, 'out') });
    return { ...result, last: eventsOf(lastTry(await load()), 'observation').at(-1) };
  }

  it('with authentication on, voters and learners are observed in full, and users log in', async () => {
    const { outcome, summary, last } = await run(
      { size: 1, tls: true, flags: { 'bcrypt-cost': 4 } },
      '3.5.24',
      'enable-auth',
      { 'add-role': 'reader' },
      { permit: 'reader' },
      { 'add-user': { name: 'alice', role: 'reader' } },
      '3.6.4',
      { login: 'alice' },
      { put: { as: 'alice' } },
      { 'member-list': { as: 'alice' } },
      'auth-status',
      'add',
    );
    expect(outcome, summary).to.equal('healthy');
    expect(last.views.map((it) => [it.store.length, it.writes.checked])).to.deep.equal([
      [2, 11],
      [2, 11],
    ]);
  });

  it('a user may write only under the prefix that its role permits', async () => {
    const { summary } = await run(
      { size: 1, flags: { 'bcrypt-cost': 4 } },
      '3.5.21',
      'enable-auth',
      { 'add-role': 'narrow' },
      { permit: { role: 'narrow', prefix: '/elsewhere/' } },
      { 'add-user': { name: 'bob', role: 'narrow' } },
      { put: { as: 'bob' } },
    );
    expect(summary).to.equal('m1 refused put: etcdserver: permission denied');
  });

  it('a lease outlives a restart, and once it has expired its check fails', async () => {
    const { outcome, summary } = await run(
      { size: 1 },
      '3.5.21',
      { 'grant-lease': 1 },
      { restart: 'm1' },
      { 'check-lease': 1 },
      { 'grant-lease': { id: 2, ttl: 2 } },
      { 'await-expiry': 2 },
      { 'check-lease': 2 },
    );
    expect([outcome, summary]).to.deep.equal(['broken', 'lease 2 has expired']);
  });

  it('a member that moves to a new peer URL is listed there, and answers there', async () => {
    const { outcome, summary, last } = await run(
      { members: { m3: { late: true } } },
      '3.5.21',
      { 'update-peer-url': 'm3' },
      { start: 'm3' },
      { 'update-peer-url': 'm1' },
    );
    expect(outcome, summary).to.equal('healthy');
    for (const { member, members, peerPorts } of last.views) {
      const [url] = members.find((it) => it.name === member).peerUrls;
      expect(peerPorts).to.deep.equal([{ url, advertised: true, answer: 'answers' }]);
    }
  });

  it('an HTTP call that etcd refuses is a failure', async () => {
    const { outcome, summary } = await run({ size: 1 }, '3.5.21', 'health', { v2: '/keys' });
    expect(outcome).to.equal('broken');
    expect(summary).to.include('m1 refused v2: GET /v2/keys gave 404');
  });
});
