import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect } from 'chai';
import { execa } from 'execa';
import { createContainerRuntime } from '../../harness/runtime/container.ts';
import { docker, leftInEngine } from '../support/docker.ts';
import { soon } from '../support/soon.ts';

describe('a run in containers', () => {
  let run: ReturnType<typeof execa>;
  let folder: string;
  let container: string;

  beforeEach(async () => {
    const child = execa('node', ['--import=tsx', 'test/support/hold-a-container.ts'], {
      reject: false,
    });
    run = child;
    const first = await Promise.race([once(child.stdout, 'data'), child]);
    if (!Array.isArray(first)) expect.fail(`it ended before it held a container:\n${first.stderr}`);
    folder = String(first).trim();
    [container] = await docker('ps', '--quiet');
  });

  async function kill() {
    run.kill('SIGKILL');
    await run;
    await soon(async () => expect(await docker('ps', '--all', '--quiet')).to.be.empty);
  }

  afterEach(async () => {
    await kill();
    await createContainerRuntime();
    expect(await leftInEngine()).to.be.empty;
  });

  it('publishes on loopback only, from one private network', async () => {
    const ports = await docker('port', container);
    expect(ports).to.have.length(2);
    for (const line of ports) expect(line).to.match(/-> 127\.0\.0\.1:\d+$/);
    const [networks] = await docker(
      'inspect',
      '--format={{json .NetworkSettings.Networks}}',
      container,
    );
    expect(Object.keys(JSON.parse(networks)).join()).to.match(/^etcd-repro-[^,]+$/);
  });

  it('is left alone by another run', async () => {
    const before = await leftInEngine();
    await createContainerRuntime();
    expect(await leftInEngine())
      .to.have.length(2)
      .and.deep.equal(before);
    expect(existsSync(folder)).to.equal(true);
  });

  it('loses its containers when killed, and the rest, and no more, to the next run', async () => {
    await kill();
    expect(await leftInEngine()).to.have.length(1);
    const image = `${process.env.ETCDREPRO_IMAGE}:v3.5.21`;
    const [owner] = await docker(
      'network',
      'ls',
      '--filter=type=custom',
      '--format={{.Label "etcd-repro.owner"}}',
    );
    await docker('create', '--name=missed', `--label=etcd-repro.owner=${owner}`, image);
    await docker('create', '--name=unrelated', image);
    await docker(
      'create',
      '--name=elsewhere',
      `--label=etcd-repro.owner=${owner.replace(/^\w+/, '00000000')}`,
      image,
    );

    await createContainerRuntime();
    const left = await leftInEngine();
    await docker('rm', 'unrelated', 'elsewhere');
    expect(left).to.have.members(['unrelated', 'elsewhere']);
    expect(existsSync(folder)).to.equal(false);
  });
});
