import { expect } from 'chai';
import { expectationMetBy } from '../../../harness/model/outcome-key.ts';

describe("a verdict's key", () => {
  it('knows a failure by the part of its text that another run would share', () => {
    const lasting = (text) =>
      expectationMetBy({ outcome: 'broken', findings: [], unexplained: [{ text }] }).broken;
    expect(lasting('m4 exited with code 2: failed to nodeToMember: 8e9e05c52164694d')).to.equal(
      'failed to nodeToMember',
    );
    expect(
      lasting('m1 lacks 3 of 20 acknowledged writes, such as /etcd-repro/keys/000001'),
    ).to.equal('acknowledged writes, such as');
  });
});
