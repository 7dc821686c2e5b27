import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { quote } from 'shlex';
import { fetchReleases } from '../../harness/index.ts';
import { processesIn, ROOT, useCommand } from '../support/command.ts';
import { soon } from '../support/soon.ts';

// The second case waits for a line that never comes, so there is time to meddle with it.
const STUCK = `
cases:
  - { name: quick, cluster: { size: 1 }, path: [3.5.21] }
  - { name: stuck, path: [3.5.21, { await-log: never }] }
  - { name: later, path: [3.5.21] }`;
const ONLY_STUCK = ['--case', 'stuck'];

describe('a run', () => {
  const place = useCommand();
  let etcd, matrix;
  beforeEach(() => (matrix = place.save('m.yaml', STUCK)));
  before(async () => (etcd = quote((await fetchReleases(['3.5.21']))[0].path)));

  async function startStuck(args = ['--jobs', '1'], out = 'out', env = {}) {
    const child = place.repro([matrix, '--out', out, ...args], env);
    await soon(() =>
      expect(place.read(`${out}/m/stuck/1/events.jsonl`)).to.include('"step-started","step":3'),
    );
    return { child, members: await processesIn(place.temp) };
  }

  /** A stuck run is frozen, and so is its clock. Gives the function that interrupts it. */
  async function holdStuck(out = 'out', env = {}) {
    const { child } = await startStuck(ONLY_STUCK, out, env);
    child.kill('SIGSTOP');
    return () => {
      child.kill('SIGINT');
      child.kill('SIGCONT');
      return child;
    };
  }

  /** Real etcd, behind a script that first does some mischief. */
  const wrapped = (mischief) =>
    `3.5.21=${place.save('etcd', `#!/bin/sh\nif [ "$1" != --version ]; then\n${mischief}\nfi\nexec ${etcd} "$@"\n`)}`;

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    it(`ends on ${signal} with a report of what finished`, async () => {
      const { child } = await startStuck();
      child.kill(signal);
      expect((await child).exitCode).to.equal(130);
      expect(place.results().interrupted).to.be.true;
      expect(place.results().cases.map((it) => `${it.name} ${it.outcome}`)).to.deep.equal([
        'quick healthy',
        'stuck error',
      ]);
      expect(place.read('out/index.html')).to.include('interrupted');
    });
  }

  it('ends with a report at its next line of progress, once nobody reads it', async () => {
    const command = ['node', join(ROOT, 'scripts/repro.js'), matrix, '--out', 'out', '--jobs=1'];
    await execa('sh', ['-c', '"$@" 2>&1 | true', 'sh', ...command], { cwd: place.folder });
    expect(place.results().interrupted).to.be.true;
    expect(place.results().cases.filter((it) => it.outcome === 'broken')).to.be.empty;
  });

  it('writes its report, and no stack trace, when its standard output is closed', async () => {
    const child = place.repro([matrix, '--out', 'out', '--case', 'quick']);
    child.stdout.destroy();
    expect((await child).stderr).not.to.match(/EPIPE|^\s+at /m);
    expect(place.results().cases[0].outcome).to.equal('healthy');
  });

  it("keeps its members and their data through another run's sweep", async () => {
    const interrupt = await holdStuck();
    const [site] = place.sites();
    expect((await place.repro([matrix, '--out', 'other', '--case', 'quick'])).exitCode).to.equal(0);
    expect(existsSync(join(place.temp, site, 'm3/member/snap/db'))).to.be.true;
    expect(await processesIn(place.temp)).to.have.length(3);
    await interrupt();
  });

  it('takes its members with it when killed, and the next run clears only what it left', async () => {
    const { child, members } = await startStuck();
    expect(members).to.have.length(3);
    child.kill('SIGKILL');
    await soon(async () => expect(await processesIn(place.temp)).to.be.empty);
    expect(place.sites()).to.have.length(1);
    expect((await place.repro(['report', 'out', '--out', 'again'])).exitCode).to.equal(2);
    expect(place.results('again').cases.map((it) => it.outcome)).to.deep.equal([
      'healthy',
      'error',
    ]);

    mkdirSync(join(place.temp, 'etcd-repro-mine'));
    await place.run('cases: [{ path: [3.5.21] }]');
    expect(readdirSync(place.temp)).to.deep.equal(['etcd-repro-mine']);
  });

  it("does not call a member killed from outside healthy, nor etcd's fault", async () => {
    const { child, members } = await startStuck(ONLY_STUCK);
    process.kill(members[0], 'SIGKILL');
    expect((await child).exitCode).to.equal(2);
    expect(place.results().cases[0].summary).to.match(/^m\d was ended from outside, by SIGKILL/);
  });

  it('keeps the data on request, through later runs too', async () => {
    const { stdout } = await place.run('cases: [{ path: [3.5.21] }]', '--keep');
    await place.run('cases: [{ path: [3.5.21] }]');
    const site = join(place.temp, place.sites()[0]);
    expect(stdout).to.include(site);
    expect(existsSync(join(site, 'm3/member/snap/db'))).to.be.true;
    rmSync(site, { recursive: true });
  });

  it('tries again when a port is taken between choice and bind', async () => {
    // On the first start only, the client port is given for the peer port too.
    const mischief = `[ -e ../tried ] || { : >../tried; for arg; do case $arg in --listen-client-urls=*) set -- "$@" "--listen-peer-urls=\${arg#*=}";; esac; done; }`;
    const { cases } = await place.run('cases: [{ path: [3.5.21] }]', '--binary', wrapped(mischief));
    expect(cases[0].outcome).to.equal('healthy');
    expect(place.events(cases[0]).find((it) => it.type === 'try-ended').reason).to.match(
      /^a port was taken: .*address already in use/,
    );
  });

  it('is not thrown by a member that floods its log, and says what it dropped', async () => {
    const flood = `/usr/bin/yes ${'noise '.repeat(30)} | /usr/bin/head -n 200000 >&2`;
    const { cases } = await place.run(
      'cases: [{ cluster: { size: 1 }, path: [3.5.21, restart-each] }]',
      '--binary',
      wrapped(flood),
    );
    expect(cases[0].outcome).to.equal('healthy');
    expect(place.events(cases[0]).find((it) => it.type === 'note').text).to.include(
      'm1 floods its log',
    );
    expect(place.read('out/m/3.5.21,restart-each/1/try-1/m1.log').length).to.be.below(17 * 2 ** 20);
  });

  it("does not hold against etcd a binary that tells its version and then isn't one", async () => {
    const { exitCode, cases } = await place.run(
      'cases: [{ cluster: { size: 1 }, path: [3.5.21] }]',
      '--binary',
      wrapped('exit 0'),
    );
    expect([exitCode, cases[0].outcome]).to.deep.equal([2, 'error']);
    expect(cases[0].summary).to.match(
      /etcd is not a working etcd: as m1 it logged nothing.*code 0/,
    );
  });

  it('is an error, not a skip, for a case whose release cannot be had', async () => {
    const binary = `3.5.19=${place.save('not-etcd', '#!/bin/sh\necho hello\n')}`;
    const { exitCode, cases } = await place.run(
      'cases: [{ path: [3.5.19] }, { path: [3.5.21] }]',
      '--binary',
      binary,
    );
    expect([exitCode, ...cases.map((it) => it.outcome)]).to.deep.equal([2, 'error', 'healthy']);
    expect(cases[0].summary).to.include('not-etcd');
  });

  it("shares no port and no folder with three others, and heeds no ETCD_ variable of the caller's", async () => {
    const outs = ['a', 'b', 'c', 'd'];
    const env = { ETCD_NAME: 'x', http_proxy: 'http://127.0.0.1:1' };
    // All are held until the last is up, since a port may be used again once its case is over.
    const held = await Promise.all(outs.map((out) => holdStuck(out, env)));
    await Promise.all(held.map((interrupt) => interrupt()));

    const clusters = outs.map((out) => {
      const events = place.events(place.results(out).cases[0], out);
      expect(events.at(-1)).to.include({ type: 'try-ended', how: 'interrupted' });
      const args = events
        .slice(events.findLastIndex((it) => it.type === 'try-started'))
        .flatMap((it) => it.command ?? []);
      const distinct = (pattern) => [...new Set(args.flatMap((it) => it.match(pattern) ?? []))];
      return {
        ports: distinct(/(?<=127\.0\.0\.1:)\d+/g),
        sites: distinct(/etcd-repro-site[^/]+/g),
      };
    });
    for (const { ports, sites } of clusters)
      expect([ports.length, sites.length]).to.deep.equal([6, 1]);
    const all = clusters.flatMap(({ ports, sites }) => [...ports, ...sites]);
    expect(all.filter((it, index) => all.indexOf(it) !== index)).to.deep.equal([]);
  });
});
