import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect } from 'chai';
import { isFree } from '../../harness/runtime/ports.ts';
import { PortTaken, type Runtime, type Site } from '../../harness/runtime/runtime.ts';
import { rejection } from './refusal.ts';
import { soon } from './soon.ts';

export const CONTRACT_VERSIONS = ['3.5.21', '3.6.4'];

/** A cluster of the named members, of which none runs yet. */
export async function layOut(site: Site, names: string[], scheme = 'http') {
  const seats = [];
  for (const name of names) {
    seats.push({ name, peer: await site.allocate(name), client: await site.allocate(name) });
  }
  const cluster = seats.map(({ name, peer }) => `${name}=${scheme}://${peer.advertise}`).join(',');
  return seats.map(({ name, peer, client }) => {
    const args = [
      `--name=${name}`,
      `--data-dir=${join(site.folder, name)}`,
      `--initial-cluster=${cluster}`,
      `--listen-peer-urls=${scheme}://${peer.listen}`,
      `--initial-advertise-peer-urls=${scheme}://${peer.advertise}`,
      `--listen-client-urls=${scheme}://${client.listen}`,
      `--advertise-client-urls=${scheme}://${client.advertise}`,
    ];
    const member = {
      peer,
      client,
      log: '',
      launch: (version = '3.5.21', ...more: string[]) =>
        site.launch({
          member: name,
          version,
          args: [...args, ...more],
          addresses: [peer, client],
          onOutput: (text) => (member.log += text),
        }),
      async call(path: string, body?: object, timeout = 2000) {
        const response = await fetch(`http://${client.dial}${path}`, {
          method: body ? 'POST' : 'GET',
          body: JSON.stringify(body),
          headers: { connection: 'close' },
          signal: AbortSignal.timeout(timeout),
        }).catch((error) => Promise.reject(new Error(error.message)));
        expect(response.status).to.equal(200);
        return response.json();
      },
      serving: () => soon(() => member.call('/version')),
    };
    return member;
  });
}

const portOf = ({ dial }: { dial: string }) => Number(dial.split(':')[1]);

/** What the engine relies on, whichever runtime it is given. */
export function keepsTheRuntimeContract(makeRuntime: () => Promise<Runtime>) {
  let runtime: Runtime;
  let site: Site;
  before(async () => (runtime = await makeRuntime()));
  beforeEach(async () => (site = await runtime.open()));
  afterEach(() => site.close({ keep: false }));

  it('gives out loopback addresses that sort in order, and none of another site', async () => {
    const other = await runtime.open();
    const ours = [await site.allocate('m1'), await site.allocate('m1')];
    const theirs = await other.allocate('m1');
    await other.close({ keep: false });
    expect(ours[0].advertise < ours[1].advertise).to.equal(true);
    expect(new Set([...ours, theirs].map(portOf)).size).to.equal(3);
    for (const { dial } of ours) expect(dial).to.match(/^127\.0\.0\.1:\d{5}$/);
    expect(other.folder).to.not.equal(site.folder);
  });

  it('lets members find each other', async () => {
    const members = await layOut(site, ['m1', 'm2', 'm3']);
    await Promise.all(members.map((it) => it.launch()));
    await soon(() => members[0].call('/v3/kv/put', { key: btoa('k'), value: btoa('v') }));
    const { kvs } = await soon(() => members[2].call('/v3/kv/range', { key: btoa('k') }));
    expect(atob(kvs[0].value)).to.equal('v');
  });

  it('keeps data and addresses across a change of version, in files of the caller', async () => {
    const [member] = await layOut(site, ['m1']);
    const old = await member.launch('3.5.21');
    await soon(() => member.call('/v3/kv/put', { key: btoa('k'), value: btoa('v') }));
    await old.signal('SIGTERM');
    expect(await old.exited).to.include({ signal: 'SIGTERM' });
    const db = await stat(join(site.folder, 'm1/member/snap/db'));
    expect(db.uid).to.equal(process.getuid?.());

    await member.launch('3.6.4');
    expect(await member.serving()).to.include({ etcdserver: '3.6.4' });
    const { kvs } = await soon(() => member.call('/v3/kv/range', { key: btoa('k') }));
    expect(atob(kvs[0].value)).to.equal('v');
  });

  it('tells SIGTERM from a crash in a member that never had a quorum', async () => {
    const [member] = await layOut(site, ['m1', 'm2']);
    const running = await member.launch();
    await soon(() => expect(member.log).to.include('serving peer traffic'));
    await running.signal('SIGTERM');
    expect(await running.exited).to.include({ signal: 'SIGTERM' });
  });

  it('gives the code and all the output of a member that exits at once', async () => {
    const [member] = await layOut(site, ['m1']);
    const running = await member.launch('3.5.21', '--no-such-flag');
    expect(await running.exited).to.include({ code: 2 });
    expect(member.log).to.include('flag provided but not defined: -no-such-flag');
    expect(running.command.at(-1)).to.equal('--no-such-flag');
  });

  it('pauses, resumes and kills, and ignores signals to what has ended', async () => {
    const [member] = await layOut(site, ['m1']);
    const running = await member.launch();
    await member.serving();
    await running.signal('SIGCONT');
    await running.signal('SIGSTOP');
    await running.signal('SIGSTOP');
    expect((await rejection(member.call('/version', undefined, 300))).message).to.include(
      'timeout',
    );
    await running.signal('SIGCONT');
    await member.serving();
    await running.signal('SIGKILL');
    expect(await running.exited).to.include({ signal: 'SIGKILL' });
    for (const signal of ['SIGKILL', 'SIGTERM', 'SIGSTOP', 'SIGCONT'] as const)
      await running.signal(signal);
  });

  it('says so when another process holds a port', async () => {
    const [member] = await layOut(site, ['m1']);
    const other = createServer().listen(portOf(member.client), '127.0.0.1');
    await once(other, 'listening');
    const error = await rejection(member.launch()).finally(() => other.close());
    expect(error).to.be.instanceOf(PortTaken);
  });

  it('keeps our environment from a member', async () => {
    const [member] = await layOut(site, ['m1']);
    // etcd refuses a variable that doubles a flag.
    process.env.ETCD_NAME = 'stray';
    await member.launch().finally(() => delete process.env.ETCD_NAME);
    expect(await member.serving()).to.include({ etcdserver: '3.5.21' });
  });

  it("runs a release's program to its end", async () => {
    expect(await site.runTool('3.6.4', 'etcd', ['--no-such-flag'])).to.include({ code: 2 });
    const { code, output } = await site.runTool('3.6.4', 'etcd', ['--version']);
    expect(code).to.equal(0);
    expect(output).to.include('etcd Version: 3.6.4');
  });

  it('kills what runs or is paused on closing, and frees its ports and folder', async () => {
    const closing = await runtime.open();
    const members = await layOut(closing, ['m1', 'm2']);
    const running = await Promise.all(members.map((it) => it.launch()));
    await running[0].signal('SIGSTOP');
    await closing.close({ keep: false });
    for (const it of running) expect(await it.exited).to.include({ signal: 'SIGKILL' });
    for (const { peer } of members) expect(await isFree(portOf(peer))).to.equal(true);
    expect(existsSync(closing.folder)).to.equal(false);
    expect((await rejection(members[0].launch())).message).to.include('closed');
  });

  it('keeps the folder when asked', async () => {
    const kept = await runtime.open();
    const [member] = await layOut(kept, ['m1']);
    await member.launch();
    await member.serving();
    await kept.close({ keep: true });
    const names = await readdir(kept.folder);
    await rm(kept.folder, { recursive: true });
    expect(names).to.include('m1');
  });
}
