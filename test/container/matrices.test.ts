import { chmodSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { parse } from 'yaml';
import { useCommand } from '../support/command.ts';
import { docker, leftInEngine } from '../support/docker.ts';
import { soon } from '../support/soon.ts';

const NOBODY = 65534;

describe('etcd-repro --runtime container', () => {
  const place = useCommand();
  afterEach(async () => expect(await leftInEngine()).to.be.empty);

  function repro(args: string[], env = {}, user = {}) {
    const home = { HOME: place.folder, DOCKER_CONFIG: place.folder };
    return place.repro(
      ['run', ...args, '--runtime=container', '--out=out'],
      { ...home, ...env },
      user,
    );
  }

  /** Each case's outcome, from a run that must end with this status. */
  async function outcomesOf(run: ReturnType<typeof repro>, status = 0) {
    const { exitCode, stdout, stderr } = await run;
    expect(exitCode, `${stdout}\n${stderr}`).to.equal(status);
    const { cases } = place.results();
    return Object.fromEntries(
      cases.map((it: { name: string; outcome: string }) => [it.name, it.outcome]),
    );
  }

  const save = (matrix: object) => place.save('mine.yaml', JSON.stringify(matrix));

  it('gives the outcomes of learner-promotion', async () => {
    expect(await outcomesOf(repro(['learner-promotion']))).to.deep.equal({
      affected: 'reproduced',
      'before-the-failure': 'latent',
      fixed: 'healthy',
      'workaround-second-roll': 'healthy',
      'workaround-restart': 'healthy',
    });
  });

  it('gives the outcomes of two-peer-urls', async () => {
    expect(await outcomesOf(repro(['two-peer-urls']))).to.include({
      'affected-fresh': 'reproduced',
      'affected-rolled': 'reproduced',
      'fixed-fresh': 'healthy',
      'fixed-rolled': 'healthy',
    });
  });

  it('gives them with TLS, and as a user other than root', async () => {
    const matrix = parse(readFileSync('matrices/learner-promotion.yaml', 'utf8'));
    matrix.cluster.tls = true;
    const uid = statSync('.').uid || NOBODY;
    const { gid } = statSync(new URL(process.env.DOCKER_HOST!).pathname);
    for (const it of [place.folder, place.temp]) chmodSync(it, 0o777);
    // The other user may be unable to bundle the command.
    await place.repro(['--version']);
    const run = repro([save(matrix), '--case=affected', '--case=fixed'], {}, { uid, gid });
    expect(await outcomesOf(run)).to.deep.equal({ affected: 'reproduced', fixed: 'healthy' });
    expect(statSync(join(place.folder, 'out/results.json')).uid).to.equal(uid);
  });

  it("restores a backup with an image's own tool", async () => {
    // Before 3.5, a restore leaves the old members in the v3 store.
    const path = ['3.1.16', 'backup', 'restore'];
    const matrix = { cases: [{ name: 'restored', path, expect: { latent: 'zombie-members' } }] };
    expect(await outcomesOf(repro([save(matrix)]))).to.deep.equal({ restored: 'latent' });
  });

  it('leaves nothing after a failure', async () => {
    const matrix = {
      cases: [{ name: 'bad', path: ['3.5.21', { to: '3.6.4', flags: { 'no-such-flag': 1 } }] }],
    };
    expect(await outcomesOf(repro([save(matrix)]), 1)).to.deep.equal({ bad: 'broken' });
  });

  for (const containers of [1, 4]) {
    it(`leaves nothing after Ctrl-C with ${containers} running`, async () => {
      const run = repro(['learner-promotion', '--case=fixed']);
      await soon(async () =>
        expect(await docker('ps', '--quiet')).to.have.length.at.least(containers),
      );
      run.kill('SIGINT');
      expect((await run).exitCode).to.equal(130);
    });
  }

  it('says so when there is no engine', async () => {
    const env = { DOCKER_HOST: `unix://${join(place.folder, 'none.sock')}` };
    const { exitCode, stderr } = await repro(['learner-promotion'], env);
    expect(exitCode).to.equal(2);
    expect(stderr).to.include('none.sock does not answer');
  });
});
