import { createServer } from 'node:http';
import { expect } from 'chai';
import { createReleases } from '../../harness/releases/releases.ts';
import { useCommand } from '../support/command.ts';
import { listen } from '../support/listen.ts';

describe('rehearse', () => {
  const place = useCommand();
  const rehearse = async (args: string, env = {}) => {
    const ended = await place.repro(
      ['rehearse', ...args.split(' '), '--out', 'out', '--json'],
      env,
    );
    return { ...ended, ...JSON.parse(ended.stdout) };
  };

  it('says no-go to the path of the bug, and offers one that it has run', async () => {
    const only = '--case cluster-api+snapshots/last --case downgrade --case roll-back';
    const { exitCode, cases, conclusion, stderr } = await rehearse(
      `3.5.19 3.5.21 3.6.4 --like cluster-api ${only}`,
    );
    expect(exitCode).to.equal(1);
    expect(cases.map((it) => [it.matrix, it.name, it.outcome, ...it.signatures])).to.deep.equal([
      ['rehearsal', 'cluster-api+snapshots/last', 'reproduced', 'stale-learner-flag'],
      ['by-way-of-3.5.24', 'cluster-api+snapshots/last', 'healthy'],
      ['by-way-of-3.5.24', 'downgrade', 'healthy'],
      ['by-way-of-3.5.24', 'roll-back', 'healthy'],
    ]);
    expect(conclusion.headline).to.match(/^No-go.*stale-learner-flag.*3.5.19 → 3.5.24 → 3.6.4/);
    expect(conclusion.answer).to.equal('no-go');
    expect(conclusion.safePath.versions).to.deep.equal(['3.5.19', '3.5.24', '3.6.4']);
    expect(stderr).to.include('Acknowledged writes lost: 0.');

    const traffic = place.events(cases[1]).find((it) => it.type === 'traffic');
    expect(traffic).to.include({ watchMissed: 0, leaseSurvived: true });
    expect(traffic.acknowledged).to.be.above(0);

    const again = ['run', 'out/rehearsal.yaml', '--case', cases[0].name, '--out', 'again'];
    await place.repro(again);
    expect(place.results('again').cases[0].signatures).to.deep.equal(['stale-learner-flag']);
  });

  it('takes latent damage for a no-go, and passes over releases that cannot be had', async () => {
    const mirror = createServer((_, response) => response.writeHead(404).end());
    const address = await listen(mirror.unref());
    const releases = createReleases();
    const own = async (version) => `--binary ${version}=${(await releases.get(version)).path}`;
    const { exitCode, cases, conclusion, stderr } = await rehearse(
      `3.5.19 3.5.21 --like cluster-api --case cluster-api+snapshots/last ${await own('3.5.19')} ${await own('3.5.21')}`,
      {
        ETCDREPRO_CACHE: 'cache',
        ETCDREPRO_SOURCES: 'release',
        ETCDREPRO_MIRROR: `http://${address}`,
      },
    ).finally(() => mirror.close());
    expect(exitCode).to.equal(1);
    expect(cases.map((it) => it.outcome)).to.deep.equal(['latent']);
    expect(stderr).to.include('passed over, since 3.5.24 cannot be had');
    expect(conclusion.headline).to.include('No safe path was found');
  });

  it('fails on a flag that the new release lacks, and shows that the edit cures it', async () => {
    place.save('etcd.service', '[Service]\nExecStart=/usr/bin/etcd --enable-v2=true\n');
    const { exitCode, cases, conclusion, stderr } = await rehearse(
      '3.5.24 3.6.4 --config etcd.service --case config-as-written --case config-edited',
    );
    expect(exitCode).to.equal(1);
    expect(cases.map((it) => it.asExpected)).to.deep.equal([false, true]);
    expect(stderr).to.include('Line 2: Remove --enable-v2');
    expect(stderr).to.include('No longer served at the end: the v2 API');
    expect(conclusion.headline).to.include('3.5.24 → 3.6.4, with the edits to the config');
  });

  it('gives no answer if a release of the path cannot be run', async () => {
    const { exitCode, conclusion } = await rehearse('3.5.24 3.6.4 --binary 3.6.4=missing');
    expect(exitCode).to.equal(2);
    expect(conclusion.headline).to.match(/^No answer/);
  });
});
