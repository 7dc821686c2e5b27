import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { connect } from '../../../harness/docker/engine.ts';
import { refusalOf } from '../../support/refusal.ts';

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
});
