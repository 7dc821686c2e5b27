import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { join as commandLine } from 'shlex';
import { run } from '../../harness/index.ts';
import { ROOT, useCommand } from '../support/command.ts';
import { behindItsBack } from '../support/sabotage.ts';
import { soon } from '../support/soon.ts';

describe('--pause-at', () => {
  const place = useCommand();
  const matrix = () =>
    place.save('m.yaml', 'cases: [{ cluster: { size: 1 }, path: [3.5.21, put, put] }]');

  /** Runs the command on a terminal, until it has paused. */
  async function paused(...args) {
    const command = ['node', join(ROOT, 'scripts/repro.js'), ...args, '--out=out'];
    const flags =
      process.platform === 'linux'
        ? ['-qec', `exec ${commandLine(command)}`, '/dev/null']
        : ['-q', '/dev/null', ...command];
    const child = execa('script', flags, { cwd: place.folder, reject: false });
    let screen = '';
    child.stdout.on('data', (it) => (screen += it));
    await soon(() => expect(screen).to.include('Press Enter'));
    return { child, screen };
  }

  it('is refused with no terminal, or past the last step', async () => {
    const { exitCode, stderr } = await place.repro([matrix(), '--pause-at', '2']);
    expect([exitCode, stderr.includes('needs a terminal')]).to.deep.equal([2, true]);
    const refusal = await run([matrix()], { pauseAt: 99, onPause() {} }).catch((it) => it.message);
    expect(refusal).to.include('has only 5 steps');
  });

  it('says how to reach the live cluster and its logs, and goes on at Enter', async () => {
    const { child, screen } = await paused(matrix(), '--pause-at', '3');
    const endpoint = /export ETCDCTL_ENDPOINTS=(\S+)/.exec(screen)[1];
    const keys = await behindItsBack({ endpoints: [endpoint] }, (etcd) => etcd.getAll().keys());
    expect(keys).to.deep.equal(['/etcd-repro/keys/000001']);
    const logs = /logs are in (.*)/.exec(screen)[1];
    expect(readFileSync(join(logs, 'm1.log'), 'utf8')).to.include('ready to serve');
    child.stdin.write('\n');
    expect((await child).exitCode).to.equal(0);

    const [result] = place.results().cases;
    const events = place.events(result);
    const { ms } = events.find((it) => it.type === 'paused');
    expect(result.seconds).to.be.closeTo((events.at(-1).at - ms) / 1000, 0.01);
  });

  it('holds the members at a failure, and cleans up at Ctrl-C', async () => {
    const { child, screen } = await paused(
      'learner-promotion',
      '--case=affected',
      '--pause-at=failure',
    );
    expect(screen).to.include('stale-learner-flag: ');
    const endpoint = /export ETCDCTL_ENDPOINTS=\S*,(\S+)/.exec(screen)[1].replace("'", '');
    expect(await (await fetch(`${endpoint}/version`)).json()).to.include({ etcdserver: '3.6.4' });
    child.stdin.write('\x03');
    expect((await child).exitCode).to.equal(130);
  });

  it('holds at the checkpoint where an invariant breaks, though no step fails', async () => {
    const pauses = [];
    const file = place.save(
      'm.yaml',
      'cases: [{ cluster: { size: 1 }, path: [3.5.21, put, check, put] }]',
    );
    await run([file], {
      out: join(place.folder, 'out'),
      pauseAt: 'failure',
      onPause: (it) => pauses.push(it),
      onStep: (step) =>
        step.number === 3 && behindItsBack(step, (etcd) => etcd.delete().all().exec()),
    });
    expect(pauses.map((it) => it.number)).to.deep.equal([4]);
    expect(pauses[0].failure).to.include('/etcd-repro/keys/000001');
  });
});
