import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { unpackPrograms } from '../../../harness/releases/archive.ts';
import { releaseFiles, tarGz, useMirror, versionTeller, zip } from '../../support/mirror.ts';
import { refusalOf, rejection } from '../../support/refusal.ts';

for (const [extension, pack] of [
  ['tar.gz', tarGz],
  ['zip', zip],
] as const) {
  describe(`a ${extension} archive`, () => {
    const mirror = useMirror();
    const into = () => join(mirror.folder, 'into');

    function unpack(bytes: Buffer, signal = new AbortController().signal) {
      const archive = join(mirror.folder, `etcd.${extension}`);
      writeFileSync(archive, bytes);
      mkdirSync(into());
      return unpackPrograms(archive, into(), signal);
    }

    it('gives its programs, ready to run, and nothing else', async () => {
      const large = randomBytes(2e6).toString('hex');
      await unpack(await pack({ ...releaseFiles('3.5.21'), 'etcd-v3.5.21/etcdutl': large }));
      expect(readdirSync(into()).sort()).to.deep.equal(['etcd', 'etcdctl', 'etcdutl']);
      expect(readFileSync(join(into(), 'etcd'), 'utf8')).to.equal(versionTeller('etcd', '3.5.21'));
      expect(readFileSync(join(into(), 'etcdutl'), 'utf8') === large).to.equal(true);
      expect(statSync(join(into(), 'etcd')).mode & 0o100).to.not.equal(0);
    });

    for (const stray of ['../etcd', 'folder/../../etcd', '/etcd']) {
      it(`is refused for the path ${stray}`, async () => {
        expect(await refusalOf(unpack(await pack({ [stray]: 'x' })))).to.include('leads outside');
        expect(readdirSync(mirror.folder).sort()).to.deep.equal([`etcd.${extension}`, 'into']);
      });
    }

    it('may begin its paths with ./', async () => {
      await unpack(await pack({ './folder/etcd': 'x' }));
      expect(readdirSync(into())).to.deep.equal(['etcd']);
    });

    it('is not unpacked after an abort', async () => {
      const unpacking = unpack(await pack(releaseFiles('3.5.21')), AbortSignal.abort());
      expect(await rejection(unpacking)).to.include({ name: 'AbortError' });
    });

    it('fails if it is cut short', async () => {
      const bytes = await pack({ 'folder/etcd': randomBytes(1e5).toString('hex') });
      expect(await rejection(unpack(bytes.subarray(0, bytes.length / 2)))).to.be.an('error');
    });

    it('fails if it is a web page', async () => {
      expect(await rejection(unpack(Buffer.from('<html>Please log in</html>')))).to.be.an('error');
    });
  });
}
