import { readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { expect } from 'chai';
import { ReleaseUnavailable } from '../../../harness/releases/releases.ts';
import { listen } from '../../support/listen.ts';
import {
  type Handler,
  releaseFiles,
  sha256,
  useMirror,
  versionTeller,
} from '../../support/mirror.ts';
import { refusalOf, rejection } from '../../support/refusal.ts';

describe("a release's archive", () => {
  const mirror = useMirror();
  const timesAsked = (path: string) => mirror.asked.filter((it) => it === path).length;

  it('gives a verified etcd and its tools in one download, with progress', async () => {
    const { path } = await mirror.publish('3.5.21');
    const releases = mirror.releases();
    const [etcd, etcdctl] = await Promise.all([
      releases.get('3.5.21'),
      releases.get('3.5.21', 'etcdctl'),
    ]);
    const script = versionTeller('etcd', '3.5.21');
    expect(etcd).to.include({ source: 'release', sha256: sha256(script), gitSha: 'a17edfd' });
    expect(etcd.caveat).to.equal(undefined);
    expect(readFileSync(etcd.path, 'utf8')).to.equal(script);
    expect(readFileSync(etcdctl.path, 'utf8')).to.include('etcdctl version');
    expect(timesAsked(path)).to.equal(1);
    expect(mirror.heard.map((it) => it.text).join()).to.include('100%');
    expect(mirror.heard.filter((it) => it.done)).to.have.length(2);
  });

  it('may be of a release candidate', async () => {
    await mirror.publish('3.6.0-rc.2');
    expect(await mirror.releases().get('3.6.0-rc.2')).to.include({ version: '3.6.0-rc.2' });
  });

  it('is followed through a redirect', async () => {
    const { path, serve } = await mirror.publish('3.5.21');
    mirror.routes.set('/assets?id=1', serve);
    mirror.routes.set(path, (it) => it.writeHead(302, { location: '/assets?id=1' }).end());
    expect(await mirror.releases().get('3.5.21')).to.include({ source: 'release' });
  });

  const faults: [string, Handler, RegExp, number][] = [
    ['404', (it) => it.writeHead(404).end(), /HTTP 404/, 1],
    ['429', (it) => it.writeHead(429, { 'retry-after': '0' }).end(), /HTTP 429/, 3],
    ['429 for an hour', (it) => it.writeHead(429, { 'retry-after': '3600' }).end(), /HTTP 429/, 1],
    ['503', (it) => it.writeHead(503).end('down'), /HTTP 503/, 3],
    [
      'a cut connection',
      (it) => it.writeHead(200, { 'content-length': 99 }).write('a', () => it.destroy()),
      /was cut/,
      3,
    ],
    [
      'a reset connection',
      (it) =>
        it.writeHead(200, { 'content-length': 99 }).write('a', () => it.socket!.resetAndDestroy()),
      /was cut|ECONNRESET/,
      3,
    ],
    ['a stall', (it) => it.writeHead(200, { 'content-length': 99 }).write('a'), /stalled/, 3],
  ];
  for (const [name, fault, reason, attempts] of faults) {
    it(`is given up after ${name}, and nothing is kept`, async () => {
      const { path } = await mirror.publish('3.5.21');
      mirror.routes.set(path, fault);
      const timeoutMs = name === 'a stall' ? 1500 : undefined;
      const error = await rejection(mirror.releases({ timeoutMs }).get('3.5.21'));
      expect(error).to.be.instanceOf(ReleaseUnavailable);
      expect(error.message).to.match(reason).and.include('--binary 3.5.21=');
      expect(timesAsked(path)).to.equal(attempts);
      expect(mirror.contents()).to.be.empty;
    });
  }

  it('is given up once it is too large, and nothing is kept', async () => {
    const { path } = await mirror.publish('3.5.21');
    const megabytes = Array<Buffer>(501).fill(Buffer.alloc(1e6));
    mirror.routes.set(path, (it) => Readable.from(megabytes).pipe(it));
    expect(await refusalOf(mirror.releases().get('3.5.21'))).to.include('larger than 500 MB');
    expect(timesAsked(path)).to.equal(1);
    expect(mirror.contents()).to.be.empty;
  });

  it('arrives after a fault that passes', async () => {
    const { path, serve } = await mirror.publish('3.5.21');
    mirror.routes.set(path, (it) => {
      mirror.routes.set(path, serve);
      it.writeHead(503).end();
    });
    expect(await mirror.releases().get('3.5.21')).to.include({ source: 'release' });
  });

  it('stops everything with a wrong checksum', async () => {
    const { path, bytes } = await mirror.publish('3.5.21');
    mirror.routes.set(path, (it) => it.end('tampered'));
    const error = await rejection(
      mirror.releases({ env: { ETCDREPRO_SOURCES: 'release,conda' } }).get('3.5.21'),
    );
    expect(error).to.not.be.instanceOf(ReleaseUnavailable);
    expect(error.message)
      .to.match(/^WRONG CHECKSUM/)
      .and.include(sha256(bytes))
      .and.include(sha256('tampered'));
    expect(mirror.heard.map((it) => it.text).join()).to.not.include('conda');
    expect(mirror.contents()).to.be.empty;
  });

  it('is not used without the checksum that it should have', async () => {
    const { path } = await mirror.publish('3.5.21');
    mirror.routes.set('/v3.5.21/SHA256SUMS', (it) => it.end('<html>Please log in</html>'));
    expect(await refusalOf(mirror.releases().get('3.5.21'))).to.include('does not list');
    expect(timesAsked(path)).to.equal(0);
  });

  it('is refused if a path in it leads outside', async () => {
    await mirror.publish('3.5.21', { ...releaseFiles('3.5.21'), '../../../../../escaped': 'x' });
    expect(await refusalOf(mirror.releases().get('3.5.21'))).to.include('leads outside');
    expect(mirror.contents()).to.be.empty;
  });

  it('is refused if it holds another version, and is not pinned', async () => {
    await mirror.publish('3.3.15', releaseFiles('3.3.14'));
    expect(await refusalOf(mirror.releases().get('3.3.15'))).to.include('calls itself 3.3.14');
    expect(mirror.contents()).to.be.empty;
  });

  it('is unverified before 3.4.2, and pinned on first use', async () => {
    await mirror.publish('3.4.1');
    const first = await mirror.releases().get('3.4.1');
    expect(first.caveat).to.include('unverified');
    expect(timesAsked('/v3.4.1/SHA256SUMS')).to.equal(0);

    rmSync(dirname(first.path), { recursive: true });
    await mirror.publish('3.4.1', { ...releaseFiles('3.4.1'), 'etcd/extra': 'x' });
    expect(await refusalOf(mirror.releases().get('3.4.1'))).to.match(/WRONG CHECKSUM.*pinned in/s);
  });

  it('is abandoned on an abort, and nothing is kept', async () => {
    const { path } = await mirror.publish('3.5.21');
    const abort = new AbortController();
    mirror.routes.set(path, (it) => it.write('a', () => abort.abort()));
    const error = await rejection(mirror.releases({ signal: abort.signal }).get('3.5.21'));
    expect(error).to.equal(abort.signal.reason);
    expect(mirror.contents()).to.be.empty;
  });

  it('is not asked for again at a host that never answered', async () => {
    for (const version of ['3.5.19', '3.5.20', '3.5.21'])
      mirror.routes.set(`/v${version}/SHA256SUMS`, () => {});
    const releases = mirror.releases({ timeoutMs: 3000 });
    const together = await Promise.all(
      ['3.5.19', '3.5.20'].map((it) => refusalOf(releases.get(it))),
    );
    for (const message of [...together, await refusalOf(releases.get('3.5.21'))]) {
      expect(message).to.include('cannot be reached (no answer)');
    }
    expect(mirror.asked).to.have.length(1);
  });

  it("uses a mirror's login, and never shows it", async () => {
    const logins: unknown[] = [];
    mirror.routes.set('/v3.5.21/SHA256SUMS', (it, request) => {
      logins.push(request.headers.authorization);
      it.writeHead(403).end();
    });
    const env = { ETCDREPRO_MIRROR: `${mirror.url.replace('//', '//me:s%40cret@')}/` };
    expect(await refusalOf(mirror.releases({ env }).get('3.5.21')))
      .to.include('HTTP 403')
      .and.not.include('cret');
    expect(logins).to.deep.equal([`Basic ${btoa('me:s@cret')}`]);
  });

  describe('behind a proxy', () => {
    let tunnels: string[];
    let address: string;
    let answer: 'admit' | 'refuse' | 'none';
    const proxy = createServer().on('connect', (request, client) => {
      tunnels.push(request.url!);
      if (answer === 'none') return client.resume().on('end', () => client.end());
      if (answer === 'refuse') return client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
      const origin = connect(Number(new URL(mirror.url).port), '127.0.0.1');
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      for (const it of [client, origin]) it.on('error', () => {});
      client.pipe(origin).pipe(client);
    });
    beforeEach(async () => ([tunnels, answer, address] = [[], 'admit', await listen(proxy)]));
    afterEach(() => proxy.close());

    it('goes through it', async () => {
      await mirror.publish('3.5.21');
      await mirror.releases({ env: { http_proxy: address } }).get('3.5.21');
      expect(tunnels).to.include(new URL(mirror.url).host);
    });

    it('goes round it for a host in NO_PROXY', async () => {
      await mirror.publish('3.5.21');
      const env = { HTTP_PROXY: `http://${address}`, NO_PROXY: 'example.org, 127.0.0.1' };
      await mirror.releases({ env }).get('3.5.21');
      expect(tunnels).to.be.empty;
    });

    it('gives up on one that never answers', async () => {
      answer = 'none';
      const releases = mirror.releases({ env: { http_proxy: address }, timeoutMs: 3000 });
      expect(await refusalOf(releases.get('3.5.21'))).to.include('cannot be reached (no answer)');
      expect(tunnels).to.have.length(1);
    });

    it('takes the refusal of HTTPS_PROXY as final', async () => {
      answer = 'refuse';
      const env = {
        HTTPS_PROXY: `http://${address}`,
        ETCDREPRO_MIRROR: mirror.url.replace('http', 'https'),
      };
      const releases = mirror.releases({ env });
      for (const version of ['3.5.21', '3.6.4'])
        expect(await refusalOf(releases.get(version))).to.include('403');
      expect(tunnels).to.have.length(1);
    });
  });
});
