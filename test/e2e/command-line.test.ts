import { readdirSync } from 'node:fs';
import { expect } from 'chai';
import { execa } from 'execa';
import { split } from 'shlex';
import { ROOT, useCommand } from '../support/command.ts';

describe('the command line', () => {
  const place = useCommand();

  it('lets a reader leave early, with no stack trace', async () => {
    await place.run('cases: [{ cluster: { size: 1 }, path: [3.5.21] }]');
    const child = place.repro(['report', 'out', '--out', 'out']);
    child.stdout.destroy();
    expect(await child).to.include({ exitCode: 0, stderr: '' });
  });
  const npmRun = (...args) =>
    execa('npm', ['--prefix', ROOT, 'run', '-s', 'repro', ...args], {
      cwd: place.folder,
      reject: false,
    });

  it('prints the numbered plan of a dry run, and gets, starts and writes nothing', async () => {
    const { exitCode, stdout } = await place.repro(['learner-promotion', '--dry-run'], {
      ETCDREPRO_CACHE: 'cache',
    });
    expect(exitCode).to.equal(0);
    expect(stdout).to.include('28. add m8 as a learner via m7');
    expect(readdirSync(place.folder)).to.deep.equal(['temp']);
  });

  it('prints only results.json with --json, and a command that runs the case again', async () => {
    const { stdout, stderr } = await place.run(
      `cases: [{ name: "it's $(odd)", cluster: { size: 1 }, path: [3.5.21], expect: { broken: x } }]`,
      '--json',
      '--seed',
      '7',
    );
    expect(JSON.parse(stdout)).to.deep.equal(place.results());
    expect(place.results().cases[0]).to.deep.include({
      matrix: 'm',
      expected: { broken: 'x' },
      asExpected: false,
      repeat: 1,
      seed: 7,
    });

    const [, ...args] = split(/Run it again: (.*)/.exec(stderr)[1]);
    const again = await place.repro([...args, '--json']);
    expect(JSON.parse(again.stdout).cases[0]).to.include({
      name: "it's $(odd)",
      outcome: 'healthy',
      seed: 7,
    });
  });

  for (const [args, message] of [
    ['learner-promotoin', 'Did you mean "learner-promotion"?'],
    ['learner-promotion --case afected', 'Did you mean "affected"?'],
    ['missing.yaml', 'missing.yaml: no such file'],
    ['learner-promotion --repeat 0', 'It must be 1 or more'],
    ['learner-promotion --shard 3/2', 'It must name one of its shares'],
    ['learner-promotion --binary ./bin', 'It must be VERSION=PATH'],
    ['fetch 3.5', '3.5 is a minor version, not a release'],
    ['report temp', 'so it is not a run'],
    [
      'bisect learner-promotion --case fixed --vary 3.5.21 --between 3.5.20 3.5.24',
      'runs only 3.5.19, 3.5.24 and 3.6.4',
    ],
    ['explore 3.4.16 3.6.4', 'no legal hop'],
    ['explore 3.5.21 --budget 10', 'It must be a time with its unit'],
  ]) {
    it(`exits 2 with no stack trace on: ${args}`, async () => {
      const { exitCode, stderr } = await place.repro(args.split(' '));
      expect(exitCode).to.equal(2);
      expect(stderr)
        .to.include(message)
        .and.not.to.match(/^\s+at /m);
    });
  }

  for (const out of ['file', 'file/out']) {
    it(`exits 2 with no stack trace when a file is in the way of --out ${out}`, async () => {
      place.save('file', 'mine');
      const { exitCode, stderr } = await place.repro(['learner-promotion', '--out', out]);
      expect(exitCode).to.equal(2);
      expect(stderr).to.match(new RegExp(`^error: .*${out}.*$`));
      expect(place.read('file')).to.equal('mine');
    });
  }

  it('takes a version with a leading v for the same version', async () => {
    const plan = (...versions) => place.repro(['rehearse', ...versions, '--dry-run']);
    const [tagged, plain] = await Promise.all([plan('v3.5.21', 'v3.6.4'), plan('3.5.21', '3.6.4')]);
    expect(tagged).to.include({ exitCode: 0, stdout: plain.stdout });
  });

  it("takes relative paths from the caller's folder under npm", async () => {
    place.save('here.yaml', 'cases: [{ name: c, path: [3.5.21] }]');
    const { stdout } = await npmRun('--', 'list', 'here.yaml', '--json');
    expect(JSON.parse(stdout)).to.deep.equal([{ matrix: 'here', file: 'here.yaml', name: 'c' }]);
  });

  it("takes no setting of npm's own for a swallowed flag", async () => {
    expect((await npmRun('--no-save', '--user=me', '--', 'list', 'way-back')).exitCode).to.equal(0);
  });

  it('does not run for real when npm has swallowed --dry-run', async () => {
    const { exitCode, stderr } = await npmRun('learner-promotion', '--dry-run');
    expect(exitCode).to.equal(2);
    expect(stderr).to.include('npm kept --dry-run for itself');
  });

  it('bisects to the release that fixes the upgrade in place', async () => {
    const args =
      'bisect learner-promotion-in-place --case fixed --vary 3.5.20 --between 3.5.21 3.5.19 --repeat 1 --json';
    const { exitCode, stdout } = await place.repro(args.split(' '));
    expect(exitCode).to.equal(0);
    expect(JSON.parse(stdout)).to.deep.include({
      before: '3.5.19',
      after: '3.5.20',
      skipped: [],
      confirmed: true,
    });
  });
});
