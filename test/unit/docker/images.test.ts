import { expect } from 'chai';
import { imageName } from '../../../harness/docker/images.ts';

describe("a release's image", () => {
  it("is upstream's unless told otherwise", () => {
    expect(imageName('3.5.21', {})).to.equal('gcr.io/etcd-development/etcd:v3.5.21');
    expect(imageName('3.5.21', { ETCDREPRO_IMAGE: 'quay.io/coreos/etcd' })).to.equal(
      'quay.io/coreos/etcd:v3.5.21',
    );
  });
});
