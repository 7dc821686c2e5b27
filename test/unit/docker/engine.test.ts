import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { connect } from '../../../harness/docker/engine.ts';
import { imageName } from '../../../harness/docker/images.ts';
import { refusalOf } from '../../support/saved-files.ts';

describe('the container engine', () => {
  it('is named when it does not answer, and no other is tried', async () => {
    const DOCKER_HOST = `unix://${join(tmpdir(), `${crypto.randomUUID()}.sock`)}`;
    expect(await refusalOf(connect({ DOCKER_HOST }))).to.include(`${DOCKER_HOST} does not answer`);
  });

  it('must have an address that can be used', async () => {
    expect(await refusalOf(connect({ DOCKER_HOST: 'nonsense' }))).to.include(
      'not a unix:// or tcp://',
    );
  });

  it("takes upstream's images unless told otherwise", () => {
    expect(imageName('3.5.21', {})).to.equal('gcr.io/etcd-development/etcd:v3.5.21');
    expect(imageName('3.5.21', { ETCDREPRO_IMAGE: 'quay.io/coreos/etcd' })).to.equal(
      'quay.io/coreos/etcd:v3.5.21',
    );
  });
});
