import { expect } from 'chai';
import { bugsOnRoute } from '../../harness/commands/rehearse/known-bugs.ts';
import { readSubject } from '../../harness/commands/rehearse/subject.ts';
import { openCluster } from '../support/live-cluster.ts';
import { runbookOf } from '../support/runbook.ts';
import { useSavedFiles } from '../support/saved-files.ts';

/** Call in a `describe`. The cluster has two voters and a learner. */
function useCluster(options) {
  let cluster;
  before(async () => {
    cluster = await openCluster(options);
    await cluster.growFromLearners({ keepsLast: true });
    expect((await cluster.check({ wait: 60 })).findings).to.deep.equal([]);
  });
  after(() => cluster.close());
  return () => cluster;
}

const statusOf = (bug, subject) => bugsOnRoute(subject, []).find((it) => it.id === bug).status;

describe('what rehearse makes of a live cluster', () => {
  const save = useSavedFiles();
  const cluster = useCluster({ version: '3.5.37', isSecure: true });
  const subject = (options = {}) => readSubject([], { ...cluster().access, to: '3.6', ...options });

  it('has curl trust the certificates as the rehearsal was told to', async () => {
    const curlWith = async (options) =>
      /curl -fsS (.*) --cert /.exec(runbookOf(await subject(options)))[1];
    expect(await curlWith({})).to.equal('--cacert "$ETCDCTL_CACERT"');
    expect(await curlWith({ cacert: undefined, insecureSkipTlsVerify: true })).to.equal(
      '--insecure',
    );
    // This is how a cluster looks whose authority the system trusts.
    const seen = await subject();
    delete seen.live.access.cacert;
    expect(runbookOf(seen)).to.include('curl -fsS --cert ').and.not.include('ETCDCTL_CACERT');
  });

  it('takes it as run by systemd, unless its config is of containers', async () => {
    expect(runbookOf(await subject())).to.include('systemctl');
    const config = save('compose.yaml', 'services: { etcd: { command: etcd --name=oak } }');
    expect(runbookOf(await subject({ config })))
      .to.include('With your deployment tool')
      .and.not.include('systemctl');
  });

  it("clears it of hidden damage by the store of every member, a learner's too", async () => {
    expect(statusOf('zombie-members', await subject())).to.equal('inspected');
  });
});

describe('a live cluster with a learner on 3.4.16, which does not give out its store', () => {
  const cluster = useCluster({ version: '3.4.16' });

  it('is rehearsed, but not cleared of hidden damage', async () => {
    const subject = await readSubject(['3.4.16', '3.5.21', '3.6.4'], cluster().access);
    expect(subject.live.doubts.join()).to.include('The store of ash was not read');
    expect(statusOf('zombie-members', subject)).to.equal('not-tested');
  });
});
