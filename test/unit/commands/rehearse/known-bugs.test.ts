import { expect } from 'chai';
import { bugsOnRoute, untestedBugsOf } from '../../../../harness/commands/rehearse/known-bugs.ts';
import { readSubject } from '../../../../harness/commands/rehearse/subject.ts';
import { knownBugOf } from '../../../../harness/route/known-bugs.ts';
import { caseRun, withHeader } from '../../../support/reported-runs.ts';
import { useStores } from '../../../support/stores.ts';

describe('the known bugs of a rehearsal', () => {
  const { snapshot, folder } = useStores();
  const statuses = async (path, options = {}, runs = []) => {
    const bugs = bugsOnRoute(await readSubject(path.split(' '), options), runs);
    return Object.fromEntries(bugs.map((it) => [it.id, `${it.status}${it.isNew ? ', new' : ''}`]));
  };
  const healthy = () => [caseRun('learner-promotion/fixed')];

  it('are not tested by a healthy run that never set them off', async () => {
    expect(await statuses('3.5.24 3.5.30', {}, healthy())).to.include({
      'status-denied': 'not-tested, new',
      'add-needs-every-member': 'not-tested',
    });
  });

  it('are not tested by a route that guards against them, if no record shows their damage', async () => {
    const runs = healthy();
    expect(runs[0].verdict.timeline.map((it) => it.bug.id)).not.to.include('v2-entry-in-wal');
    expect(await statuses('3.4.16', { to: '3.6' }, runs)).to.include({
      'v2-entry-in-wal': 'guarded, new',
    });
  });

  it("are not cleared by a copy of the leader's store while a live store is in doubt", async () => {
    const subject = await readSubject(['3.5.24', '3.6.4'], {});
    const statusWith = (doubts) => {
      const live = { doubts, unseen: [], isCopied: true };
      const bugs = bugsOnRoute({ ...subject, live, backup: { doubts: [] } }, []);
      return bugs.find((it) => it.id === 'zombie-members').status;
    };
    expect([statusWith([]), statusWith(['unread'])]).to.deep.equal(['inspected', 'not-tested']);
  });

  it('are named only if the cluster can meet them on its route', async () => {
    const named = async (options) => {
      const subject = await readSubject(['3.5.24', '3.5.37'], options);
      return untestedBugsOf(subject, bugsOnRoute(subject, [])).some(
        (it) => it.id === 'promotion-hides-stale-token',
      );
    };
    expect(await named({ like: ['cluster-api'], auth: true })).to.be.true;
    expect(await named({ like: ['cluster-api'] }), 'it needs authentication').to.be.false;
    expect(await named({ like: ['systemd'], auth: true }), 'it needs a promotion').to.be.false;
  });

  it('include damage that earlier releases may have left for this route', async () => {
    expect(await statuses('3.5.37 3.6.18')).to.include({ 'stale-learner-flag': 'not-tested, new' });
    expect(await statuses('3.5.37', { to: '3.6' })).to.include({
      'stale-learner-flag': 'guarded, new',
    });
    expect(await statuses('3.6.4 3.6.18')).not.to.have.property('stale-learner-flag');
  });

  it('are tested where the damage arose and went, and found where it stayed', async () => {
    const of = async (run) => (await statuses('3.5.19 3.6.4', {}, [run]))['stale-learner-flag'];
    expect(await of(caseRun('learner-promotion/workaround-restart'))).to.equal('tested, new');
    expect(
      await of(caseRun('learner-promotion/affected', withHeader({ expect: 'healthy' }))),
    ).to.equal('found, new');
  });

  it('promise no fix for v2 keys, and have the member started on 3.5 again first', () => {
    const { bug } = knownBugOf({ id: 'v2-store-not-empty' });
    expect(bug.fixed).not.to.be.ok;
    expect(bug.workarounds[0]).to.include('first start the member on 3.5 again');
  });

  it('count as looked for only in a backup that leaves no question open', async () => {
    const inBackup = async (given) =>
      (await statuses('3.5.21 3.6.18', { snapshot: given }))['zombie-members'];
    expect(await inBackup(snapshot('zombies-3.5'))).to.equal('not-tested, new');
    expect(await inBackup(folder('stale-learners-3.5'))).to.equal('inspected, new');
  });
});
