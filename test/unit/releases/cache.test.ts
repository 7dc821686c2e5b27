import { appendFileSync, chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { cacheFolder } from '../../../harness/releases/cache.ts';
import { useMirror, versionTeller } from '../../support/mirror.ts';
import { refusalOf, rejection } from '../../support/refusal.ts';
import { soon } from '../../support/soon.ts';

describe('the release cache', () => {
  const mirror = useMirror();
  const anotherRun = () =>
    execa('node', ['--import=tsx', 'test/support/cached-paths.ts', '3.5.21'], {
      env: { PATH: process.env.PATH, ...mirror.env() },
      extendEnv: false,
    });

  it('lies where each system keeps caches', () => {
    expect(cacheFolder({ HOME: '/h' }, 'linux')).to.equal('/h/.cache/etcd-repro');
    expect(cacheFolder({ HOME: '/h', XDG_CACHE_HOME: '/x' }, 'linux')).to.equal('/x/etcd-repro');
    expect(cacheFolder({ HOME: '/h' }, 'darwin')).to.equal('/h/Library/Caches/etcd-repro');
    expect(cacheFolder({ ETCDREPRO_CACHE: 'mine', INIT_CWD: '/caller' })).to.equal('/caller/mine');
  });

  it('answers a later run in silence, and lists what it has', async () => {
    const versions = ['3.5.9', '3.5.21'];
    await Promise.all(versions.map((it) => mirror.publish(it)));
    const [first] = await Promise.all(versions.map((it) => mirror.releases().get(it)));
    Object.assign(mirror, { asked: [], heard: [] });
    const later = mirror.releases();
    expect(JSON.stringify(await later.get('3.5.9'))).to.equal(JSON.stringify(first));
    expect(later.get('3.5.9')).to.equal(later.get('3.5.9'));
    expect(await later.cached()).to.deep.equal(versions);
    expect([...mirror.asked, ...mirror.heard]).to.be.empty;
  });

  it('can be copied elsewhere', async () => {
    await mirror.publish('3.5.21');
    await mirror.releases().get('3.5.21');
    const copy = join(mirror.folder, 'copy');
    cpSync(mirror.cache, copy, { recursive: true });
    mirror.routes.clear();
    const { path } = await mirror.releases({ env: { ETCDREPRO_CACHE: copy } }).get('3.5.21');
    expect(path).to.include(copy);
  });

  const damages: Record<string, (path: string) => void> = {
    'its size has changed': (path) => appendFileSync(path, '#'),
    'its SHA-256 has changed': (path) => writeFileSync(path, versionTeller('etcd', '3.5.20')),
    'its file is missing': (path) => rmSync(path),
    'it is no longer executable': (path) => chmodSync(path, 0o644),
    'its manifest is unreadable': (path) =>
      writeFileSync(join(dirname(path), 'manifest.json'), '{'),
  };
  for (const [damage, inflict] of Object.entries(damages)) {
    it(`replaces an entry, and says so, when ${damage}`, async () => {
      await mirror.publish('3.5.21');
      const { path } = await mirror.releases().get('3.5.21');
      inflict(path);
      expect(await mirror.releases().cached()).to.be.empty;
      await mirror.releases().get('3.5.21');
      expect(mirror.heard.map((it) => it.text).join()).to.include(damage);
      expect(readFileSync(path, 'utf8')).to.equal(versionTeller('etcd', '3.5.21'));
    });
  }

  it('downloads once for several runs at once', async () => {
    const { path } = await mirror.publish('3.5.21');
    const runs = await Promise.all([anotherRun(), anotherRun(), anotherRun()]);
    expect(new Set(runs.map((it) => it.stdout)).size).to.equal(1);
    expect(mirror.asked.filter((it) => it === path)).to.have.length(1);
  });

  it('says that it waits for another run, and stops waiting on an abort', async () => {
    const { path } = await mirror.publish('3.5.21');
    const [holder, waiter] = [new AbortController(), new AbortController()];
    const downloading = new Promise((resolve) => mirror.routes.set(path, resolve));
    const holding = rejection(mirror.releases({ signal: holder.signal }).get('3.5.21'));
    await downloading;
    const waiting = rejection(mirror.releases({ signal: waiter.signal }).get('3.5.21'));
    await soon(async () => expect(mirror.heard.at(-1)!.text).to.include('waiting for another'));
    waiter.abort();
    expect(await waiting).to.equal(waiter.signal.reason);
    holder.abort();
    await holding;
  });

  it('recovers from a run that was killed while downloading', async () => {
    const { path, serve } = await mirror.publish('3.5.21');
    const killed = anotherRun();
    mirror.routes.set(path, (it) => it.write('a', () => killed.kill('SIGKILL')));
    await killed.catch(() => {});
    expect(mirror.contents().join()).to.include('partial').and.include('lock');

    mirror.routes.set(path, serve);
    await mirror.releases().get('3.5.21');
    expect(mirror.contents().join()).to.not.match(/partial|lock/);
  });

  it('says so when it cannot be written', async () => {
    writeFileSync(mirror.cache, 'a file is in the way');
    const message = await refusalOf(mirror.releases().get('3.5.21'));
    expect(message)
      .to.include(`Cannot write to the cache in ${mirror.cache}`)
      .and.include('ETCDREPRO_CACHE');
  });
});
