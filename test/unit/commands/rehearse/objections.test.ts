import { expect } from 'chai';
import { objectionsTo } from '../../../../harness/commands/rehearse/objections.ts';
import { readSubject } from '../../../../harness/commands/rehearse/subject.ts';
import { useSavedFiles } from '../../../support/saved-files.ts';

describe('objections that no run could show', () => {
  const save = useSavedFiles();
  const to = async (path: string, flags = '--name=a') => {
    const config = save('etcd.service', `[Service]\nExecStart=etcd ${flags}\n`);
    const subject = await readSubject(path.split(' '), { config });
    return objectionsTo(subject, []).map((it) => [it.needs, it.lines[0]].join(': '));
  };

  it('has none to a plain hop', async () => {
    expect(await to('3.5.24 3.6.4')).to.be.empty;
  });

  it('has one to a skipped minor version', async () => {
    expect((await to('3.5.24 3.7.5')).join()).to.match(/^path: 3.5.24 to 3.7.5 skips/);
  });

  it('has one to a fatal flag that is never passed to etcd', async () => {
    expect((await to('3.5.24 3.6.4', '--proxy=off')).join()).to.match(/^edits: .*Remove --proxy/);
  });

  it('has one to force-new-cluster', async () => {
    expect((await to('3.5.24 3.6.4', '--force-new-cluster')).join()).to.match(/^repair: /);
  });
});
