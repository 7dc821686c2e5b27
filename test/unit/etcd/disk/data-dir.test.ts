import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { readRaftHistory, storeIn } from '../../../../harness/etcd/disk/data-dir.ts';
import { readStore } from '../../../../harness/etcd/disk/store.ts';
import { useStores } from '../../../support/stores.ts';

describe('readRaftHistory', () => {
  const { folder } = useStores();
  const historyOf = (path, index = readStore(storeIn(path)).index) =>
    readRaftHistory(storeIn(path), index);
  const learners = ({ members }) => [...members.values()].map((it) => it.learner);

  for (const name of ['stale-learners-3.5', 'joined-3.7']) {
    it(`agrees with the raft configuration that ${name} has stored`, () => {
      const path = folder(name);
      expect(historyOf(path).members).to.deep.equal(readStore(storeIn(path)).raftMembers);
    });
  }

  it('starts from the v2 snapshot', () => {
    expect(learners(historyOf(folder('zombies-3.5')))).to.deep.equal([false]);
    expect(learners(historyOf(folder('sound-3.1')))).to.deep.equal([false]);
  });

  it("stops at the store's index, and tells who changes after it", () => {
    const path = folder('stale-learners-3.5');
    const steps = Array.from({ length: 13 }, (_, index) => historyOf(path, index + 1));
    expect([...new Set(steps.map((it) => `${learners(it)} ${it.inFlux.size}`))]).to.deep.equal([
      'false 2',
      'false,true 2',
      'false,false 1',
      'false,false,true 1',
      'false,false,false 0',
    ]);
  });

  it('tells nothing without the log that follows the v2 snapshot', () => {
    const path = folder('zombies-3.5');
    rmSync(`${path}/member/wal`, { recursive: true });
    expect(historyOf(path)).to.be.undefined;
  });

  it('tells the truth or nothing, wherever the log is cut or has a byte changed', () => {
    const path = folder('stale-learners-3.5');
    const segment = `${path}/member/wal/${readdirSync(`${path}/member/wal`)[0]}`;
    const [original, truth] = [readFileSync(segment), historyOf(path)];
    const property = fc.property(fc.nat(2000), fc.option(fc.nat(255), { freq: 3 }), (at, byte) => {
      writeFileSync(
        segment,
        byte === null ? original.subarray(0, at) : Buffer.from(original).fill(byte, at, at + 1),
      );
      expect(historyOf(path)?.members ?? truth.members).to.deep.equal(truth.members);
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });
});
