import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { stringify } from 'yaml';
import { kubernetesReleaseSource } from '../../../harness/releases/sources/kubernetes.ts';
import { sha256, tarGz, useMirror } from '../../support/mirror.ts';
import { refusalOf } from '../../support/refusal.ts';

const PROGRAM = "#!/bin/sh\necho 'Kubernetes v1.33.2'\n";
const ARCH = process.arch === 'x64' ? 'amd64' : process.arch;

describe('getting kube-apiserver', () => {
  const mirror = useMirror();
  const env = () => ({ ETCDREPRO_KUBERNETES_MIRROR: mirror.url });
  const serve = (path, bytes) => mirror.routes.set(path, (it) => it.end(bytes));

  async function fetchFor(platform) {
    const [into, scratch] = ['into', 'scratch'].map((it) => join(mirror.folder, it));
    for (const it of [into, scratch]) mkdirSync(it, { recursive: true });
    const context = {
      env: env(),
      signal: new AbortController().signal,
      cache: mirror.cache,
      timeoutMs: 5000,
    };
    await kubernetesReleaseSource(
      context,
      platform,
    )({ version: '1.33.2', into, scratch, say() {} });
    return readdirSync(into);
  }

  function publish(
    sum = sha256(PROGRAM),
    hashOf = (it) => createHash('sha512').update(it).digest('hex'),
  ) {
    const path = `/v1.33.2/bin/linux/${ARCH}/kube-apiserver`;
    serve(path, PROGRAM);
    serve(`${path}.sha256`, sum);
    const name = `envtest-v1.33.2-darwin-${ARCH}.tar.gz`;
    const archive = tarGz({
      'controller-tools/envtest/etcd': 'another',
      'controller-tools/envtest/kube-apiserver': PROGRAM,
    });
    serve(`/envtest-v1.33.2/${name}`, archive);
    serve(
      '/envtest-releases.yaml',
      stringify({ releases: { 'v1.33.2': { [name]: { hash: hashOf(archive) } } } }),
    );
  }

  it('caches it beside etcd, and asks only once', async () => {
    publish();
    const get = () => mirror.releases({ env: env() }).get('1.33.2', 'kube-apiserver');
    expect(await get()).to.include({
      version: '1.33.2',
      source: 'release',
      sha256: sha256(PROGRAM),
    });
    await get();
    expect(mirror.asked).to.have.length(2);
    expect(await mirror.releases().cached()).to.be.empty;
  });

  for (const platform of ['linux', 'darwin']) {
    it(`takes nothing else for ${platform}`, async () => {
      publish();
      expect(await fetchFor(platform)).to.deep.equal(['kube-apiserver']);
    });

    it(`refuses bytes for ${platform} that are not the published ones`, async () => {
      publish(sha256('other'), () => 'a'.repeat(128));
      expect(await refusalOf(fetchFor(platform))).to.include('WRONG CHECKSUM');
    });
  }

  it('says why a release is not to be had', async () => {
    const refusal = await refusalOf(
      mirror.releases({ env: env() }).get('1.99.0', 'kube-apiserver'),
    );
    expect(refusal)
      .to.include('Could not get kube-apiserver 1.99.0')
      .and.include('ETCDREPRO_KUBERNETES_MIRROR');
  });
});
