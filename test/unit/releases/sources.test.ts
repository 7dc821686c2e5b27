import { join } from 'node:path';
import { expect } from 'chai';
import { useMirror } from '../../support/mirror.ts';
import { refusalOf } from '../../support/refusal.ts';

describe('the sources of a release', () => {
  const mirror = useMirror();
  const bareMachine = (sources: string) => {
    const DOCKER_HOST = `unix://${join(mirror.folder, 'none.sock')}`;
    return mirror.releases({
      env: { ETCDREPRO_SOURCES: sources, PATH: mirror.folder, DOCKER_HOST },
    });
  };

  it('each say why they failed, in the default order', async () => {
    const lines = (await refusalOf(bareMachine('').get('3.3.15'))).split('\n');
    expect(lines[0]).to.equal('Could not get etcd 3.3.15:');
    expect(lines[1]).to.match(/^ {2}release: .*HTTP 404/);
    expect(lines[2]).to.match(/^ {2}image: .*(does not answer|only on Linux)/);
    expect(lines[3]).to.equal('  go: there is no recipe to build etcd 3.3.15');
    expect(lines[4]).to.equal('  conda: none of micromamba, mamba, conda is installed');
    expect(mirror.contents()).to.be.empty;
  });

  it('are tried as ETCDREPRO_SOURCES lists them, until one delivers', async () => {
    await mirror.publish('3.3.15');
    expect(await bareMachine('conda, Release').get('3.3.15')).to.include({ source: 'release' });
    expect(mirror.heard[0].text).to.include('conda-forge');
    expect(await refusalOf(bareMachine('go').get('3.3.14'))).to.include(
      'release, image, conda: left out',
    );
  });

  it('must be known ones', () => {
    expect(() => bareMachine('go,github')).to.throw('"github" is not a source');
  });

  it('are not asked for what cannot exist', async () => {
    expect(await refusalOf(mirror.releases().get('../3.5.21'))).to.include('not an etcd 3 release');
    expect(await refusalOf(mirror.releases().get('3.4.16', 'etcdutl'))).to.include(
      'has no etcdutl',
    );
    expect(mirror.asked).to.be.empty;
  });
});
