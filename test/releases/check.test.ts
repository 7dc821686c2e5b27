import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { HttpPort } from '../../harness/etcd/client/http.ts';
import { inspect } from '../../harness/index.ts';
import { isIn } from '../../harness/model/version-table.ts';
import { expectAnswer, soundCluster, STATES } from '../support/check-states.ts';
import { NAMES, openCluster, PASSWORD } from '../support/live-cluster.ts';
import { refusalOf } from '../support/refusal.ts';

/** Runs work on a plain cluster and on one with TLS and authentication, side by side. */
function usePair(open) {
  let clusters = [];
  before(async () => (clusters = await Promise.all([false, true].map(open))));
  after(() => Promise.all(clusters.map((it) => it.close())));
  return (work) => () => Promise.all(clusters.map(work));
}

describe('check, plain and with TLS and authentication', () => {
  for (const version of ['3.4.16', '3.5.37', '3.6.18', '3.7.5']) {
    describe(`on ${version}`, () => {
      const onBoth = usePair((isSecure) => soundCluster(version, isSecure));
      beforeEach(onBoth((cluster) => cluster.settle()));
      for (const { state, go, on = '*' } of STATES)
        if (isIn(version, on)) it(`tells ${state}`, onBoth(go));
    });
  }

  describe('on a cluster whose learners were promoted on 3.5.19', () => {
    const onBoth = usePair(async (isSecure) => {
      const cluster = await openCluster({ version: '3.5.19', isSecure });
      await cluster.growFromLearners();
      if (isSecure) await cluster.enableAuth();
      await cluster.settle();
      return cluster;
    });
    const roll = async (cluster, options) => {
      for (const name of NAMES.toReversed()) {
        await cluster.stop(name);
        await cluster.start([name], options);
      }
    };

    it(
      'finds the stale flags, and allows the hop that repairs them',
      onBoth(async (cluster) => {
        expectAnswer(await cluster.check({ to: '3.6' }), 'no', ['stale-learner-flag']);
        expectAnswer(await cluster.check({ to: '3.5.37' }), 'yes-if', ['stale-learner-flag']);
      }),
    );

    it(
      'finds those that a roll to 3.5.37 leaves, with the remedy for that stage',
      onBoth(async (cluster) => {
        const [before, after] = ['before.db', 'after.db'].map((it) => join(cluster.folder, it));
        await cluster.members.ash.client.saveDatabase(before);
        await roll(cluster, { version: '3.5.37' });
        await cluster.settle();
        await cluster.members.ash.client.saveDatabase(after);
        const [repaired] = (await inspect([before, after])).findings;
        expect(repaired.facts.at(-1)).to.include('after.db is later and does not have this');

        const { findings, next } = expectAnswer(await cluster.check({ to: '3.6' }), 'no', [
          'stale-learner-flag',
        ]);
        expect(findings.map((it) => it.source)).to.include('oak');
        expect(next).to.include('restart each member once').and.not.include('--max-learners');
      }),
    );

    it(
      'finds them in the middle of the hop to 3.6, with the remedies for that stage',
      onBoth(async (cluster) => {
        await cluster.stop('ash');
        await cluster.start(['ash'], { version: '3.6.18', 'max-learners': 3 });
        const result = expectAnswer(await cluster.check({ to: '3.6', wait: 60 }), 'no', [
          'stale-learner-flag',
        ]);
        expect(result.next).to.include('--max-learners');
      }),
    );
  });
});

describe('check, with a password and a CA but no client certificate', () => {
  let cluster;
  const check = (options = {}) =>
    cluster.check({
      cert: undefined,
      key: undefined,
      user: 'root',
      password: PASSWORD,
      ...options,
    });
  before(async () => {
    const flags = { 'client-cert-auth': false, 'trusted-ca-file': '', 'enable-v2': true };
    cluster = await openCluster({ version: '3.5.37', isSecure: true, flags });
    await cluster.growFromLearners({ keepsLast: true });
  });
  after(() => cluster.close());

  it('finds a v2 key, and the flag that 3.6 refuses', async () => {
    const port = new HttpPort({
      address: new URL(cluster.members.oak.url).host,
      tls: { ca: readFileSync(cluster.access.cacert) },
    });
    await port.send('/v2/keys/old', { method: 'PUT', body: 'value=1', timeoutMs: 20_000 });
    port.close();
    expectAnswer(await check({ to: '3.6', wait: 60 }), 'no', [
      'v2-store-not-empty',
      'flag-refused',
    ]);
  });

  it("logs in, lends a learner a voter's token, and counts no learner towards the quorum", async () => {
    await cluster.enableAuth();
    const result = expectAnswer(await check({ wait: 60 }), 'yes-if', []);
    expect(result.members.find((it) => it.name === 'ash')).to.include({ role: 'learner', lag: 0 });
    expectAnswer(await check({ stop: 'elm' }), 'no', ['stop-loses-quorum']);
    expectAnswer(await check({ stop: 'ash' }), 'yes', []);
    expect(await refusalOf(check({ user: undefined }))).to.include('Authentication is on');
  });

  it('tells of a lost quorum, though nobody can log in then', async () => {
    await cluster.kill('elm');
    const result = expectAnswer(
      await check({ stop: 'oak', commandTimeout: 2, dialTimeout: 10 }),
      'no',
      ['no-quorum', 'member-silent'],
    );
    expect(result.members.map((it) => it.name)).to.include('oak');
  });
});

describe('check --stop, of a learner beside a sole voter', () => {
  let cluster;
  before(async () => (cluster = await openCluster({ version: '3.6.18' })));
  after(() => cluster.close());

  it('says yes only if the learner was never promoted', async () => {
    await cluster.growFromLearners({ keepsLast: true });
    const { members } = await cluster.send('MemberList');
    await cluster.send('MemberRemove', { ID: members.find((it) => it.name === 'elm').ID });
    const endpoints = [cluster.members.oak.url, cluster.members.ash.url];
    const result = await cluster.check({ endpoints, stop: 'ash', wait: 60 });
    expect(expectAnswer(result, 'yes-if', []).conditions.join()).to.include('was ever promoted');
  });
});

describe('check --since, after a restore that bumps the revision and marks it compacted', () => {
  let cluster;
  before(async () => (cluster = await soundCluster('3.5.37', false)));
  after(() => cluster.close());

  it('tells a backup that has the saved keys from one that lacks some', async () => {
    const [backup, early, late] = ['backup.db', 'early.json', 'late.json'].map((it) =>
      join(cluster.folder, it),
    );
    await cluster.check({ save: early });
    await cluster.members.oak.client.saveDatabase(backup);
    await cluster.send('Put', { key: 'after the backup', value: '' });
    await cluster.check({ save: late, wait: 60 });
    await cluster.restore(backup, ['--bump-revision=1000000000', '--mark-compacted']);
    await cluster.settle();

    const kept = expectAnswer(await cluster.check({ since: early }), 'yes-if', []);
    expect(kept.conditions.join()).to.include('a backup has been restored');
    const lost = expectAnswer(await cluster.check({ since: late }), 'no', ['data-lost']);
    expect(lost.findings[0].summary).to.include('1 of the 6 saved keys cannot be found');
  });
});
