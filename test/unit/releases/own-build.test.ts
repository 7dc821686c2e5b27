import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { sha256, useMirror, versionTeller } from '../../support/mirror.ts';
import { refusalOf } from '../../support/refusal.ts';
import { soon } from '../../support/soon.ts';

describe("a user's own build", () => {
  const mirror = useMirror();
  const write = (name: string, text: string, mode = 0o755) => {
    writeFileSync(join(mirror.folder, name), text, { mode });
    return join(mirror.folder, name);
  };
  const given = (path: string, timeoutMs?: number) =>
    mirror.releases({ binaries: { '3.5.21': path }, timeoutMs });

  it('is told by path, hash and Git SHA, as a file or a folder, and is not cached', async () => {
    const script = versionTeller('etcd', '3.5.21');
    const path = write('etcd', script);
    for (const it of [path, mirror.folder]) {
      const expected = {
        path,
        source: 'binary',
        sha256: sha256(script),
        gitSha: 'a17edfd',
        caveat: undefined,
      };
      expect(await given(it).get('3.5.21')).to.include(expected);
    }
    expect(mirror.contents()).to.be.empty;
  });

  it("has its tools beside it, or else takes the release's", async () => {
    await mirror.publish('3.5.21');
    const releases = given(write('etcd-patched', versionTeller('etcd', '3.5.21')));
    const path = write('etcdutl', versionTeller('etcdutl', '3.5.21'));
    expect(await releases.get('3.5.21', 'etcdutl')).to.include({ source: 'binary', path });
    expect(await releases.get('3.5.21', 'etcdctl')).to.include({ source: 'release' });
  });

  for (const told of ['3.5.21-fix+git', '3.5.22']) {
    it(`may call itself ${told}, with a caveat`, async () => {
      const binary = await given(write('etcd', versionTeller('etcd', told))).get('3.5.21');
      expect(binary.version).to.equal('3.5.21');
      expect(binary.caveat).to.include(told);
    });
  }

  const faults: [string, () => string][] = [
    ['there is no such file or folder', () => join(mirror.folder, 'missing')],
    ['holds no file named etcd', () => mirror.folder],
    ['is not executable', () => write('etcd', versionTeller('etcd', '3.5.21'), 0o644)],
    ['is not a working etcd', () => write('etcd', '#!/bin/sh\necho "ls 9.1"')],
    ['is not a working etcd', () => write('etcd', versionTeller('etcdctl', '3.5.21'))],
    [
      'is etcd 3.6.4, which is a different minor version',
      () => write('etcd', versionTeller('etcd', '3.6.4')),
    ],
  ];
  for (const [cause, make] of faults) {
    it(`is refused with "${cause}"`, async () => {
      const path = make();
      expect(await refusalOf(given(path).get('3.5.21')))
        .to.include(`--binary 3.5.21=${path}: `)
        .and.include(cause);
    });
  }

  it('is ended, with its children, if it hangs', async () => {
    // The child holds none of our pipes, so the answer does not wait for its end.
    const path = write('etcd', '#!/bin/sh\nsleep 600 >/dev/null 2>&1 &\necho $! >"$0.pid"\nwait');
    expect(await refusalOf(given(path, 1000).get('3.5.21'))).to.include('hangs');
    const pid = readFileSync(`${path}.pid`, 'utf8').trim();
    expect(pid).to.match(/^\d+$/);
    await soon(async () => {
      const { stdout } = await execa('ps', ['-o', 'stat=', '-p', pid], { reject: false });
      // A zombie has ended too: a container may have nobody to collect it.
      expect(stdout.trim()).to.match(/^(Z|$)/);
    });
  });
});
