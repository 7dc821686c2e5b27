import { expect } from 'chai';
import { fromGrpc } from '../../../../harness/etcd/client/errors.ts';

const kindOf = (message) => fromGrpc(new Error(message)).kind;

describe('an error from gRPC', () => {
  it('is not taken for a lost connection because of its code', () => {
    expect(kindOf('14 UNAVAILABLE: etcdserver: rpc not supported for learner')).to.equal('refused');
    expect(kindOf('14 UNAVAILABLE: Connection dropped')).to.equal('uncertain');
  });
});
