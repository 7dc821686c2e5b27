import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { execa } from 'execa';
import fc from 'fast-check';
import { readStoredMembers } from '../../../../harness/etcd/disk/store.ts';
import { ReproError } from '../../../../harness/util/errors.ts';
import { refusal } from '../../../support/refusal.ts';
import { storeBytes, useStores } from '../../../support/stores.ts';

describe('readStoredMembers', () => {
  const { save, snapshot } = useStores();
  const read = (bytes) => readStoredMembers(save('db', bytes));
  const sound = storeBytes('sound-3.4');
  const overwritten = (start, end) => Buffer.from(sound).fill(0x55, start, end);

  for (const [name, voters, learners] of [
    ['sound-3.1', 1, 0],
    ['sound-3.4', 3, 0],
    ['stale-learners-3.5', 1, 2],
    ['sound-3.7', 2, 0],
    ['pages-64k', 3, 0],
  ] as const) {
    it(`reads ${name}`, () => {
      const members = readStoredMembers(snapshot(name));
      expect(members.filter((it) => !it.learner)).to.have.length(voters);
      expect(members.filter((it) => it.learner)).to.have.length(learners);
    });
  }

  it('follows branch and overflow pages, in the order of the keys', () => {
    const members = readStoredMembers(snapshot('pages-1k'));
    const ids = Array.from({ length: 300 }, (_, i) =>
      (0xf000000000000001n + BigInt(i)).toString(16),
    );
    expect(members.map((it) => it.id)).to.deep.equal(ids);
    expect(members[6].name).to.have.length(3 * 1024);
  });

  it('needs no checksum at the end, and only one sound meta page', () => {
    const members = read(sound);
    expect(read(sound.subarray(0, -32))).to.deep.equal(members);
    expect(read(overwritten(0, 80))).to.deep.equal(members);
    expect(read(overwritten(4096 + 32, 4096 + 40))).to.deep.equal(members);
  });

  for (const [bytes, cause] of [
    ['', 'is empty'],
    [sound.subarray(0, 50), 'is cut short'],
    [sound.subarray(0, 9000), 'is cut short'],
    [gzipSync(sound), 'is compressed with gzip'],
    ['Error: context deadline exceeded\n', 'is text'],
    [Buffer.alloc(20480), 'begins with nothing but zero bytes'],
    [storeBytes('not-etcd'), "is a bbolt database, but not etcd's"],
    [overwritten(40, 8192), 'is damaged: neither of its meta pages'],
    [overwritten(8192, sound.length), 'is damaged: page'],
  ]) {
    it(`says that a file of ${bytes.length} bytes ${cause}`, () => {
      expect(refusal(() => read(bytes))).to.contain(`db: ${cause}`);
    });
  }

  it('does not wait for a pipe', async () => {
    const pipe = `${dirname(save('other', ''))}/pipe`;
    await execa('mkfifo', [pipe]);
    expect(refusal(() => readStoredMembers(pipe))).to.contain('is a pipe');
  });

  for (const [name, pageSize] of [
    ['stale-learners-3.5', 4096],
    ['pages-1k', 1024],
  ] as const) {
    it(`reads or refuses ${name} with any bytes changed`, () => {
      const original = storeBytes(name);
      // Pages begin with their counts and offsets, and that is where a changed byte does harm.
      const offset = fc.oneof(fc.nat(63), fc.nat(pageSize - 1));
      const edit = fc.tuple(
        fc.nat(Math.floor(original.length / pageSize) - 1),
        offset,
        fc.nat(255),
      );
      const causes = new Set();
      const property = fc.property(fc.array(edit, { minLength: 1 }), (edits) => {
        const bytes = Buffer.from(original);
        for (const [page, at, byte] of edits) bytes[page * pageSize + at] = byte;
        try {
          read(bytes);
        } catch (error) {
          expect(error).to.be.instanceOf(ReproError);
          causes.add(error.message.replace(/\d+/g, ''));
        }
      });
      fc.assert(property, { seed: 7, numRuns: 500 });
      expect(causes.size, 'kinds of damage met').to.be.at.least(4);
    });
  }
});
