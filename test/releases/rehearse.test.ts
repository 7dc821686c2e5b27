import { expect } from 'chai';
import { useCommand } from '../support/command.ts';
import { useStores } from '../support/stores.ts';

describe('rehearse, in full', () => {
  const place = useCommand();
  const { snapshot } = useStores();
  const rehearse = async (args: string, ...more: string[]) => {
    const ended = await place.repro(['rehearse', ...args.split(' '), ...more, '--out', 'out']);
    return { ...ended, ...place.results() };
  };

  it('meets the stale learner flag under one of the procedures of cluster-api', async () => {
    const { exitCode, cases } = await rehearse('3.5.19 3.5.21 3.6.4 --like cluster-api');
    expect(exitCode).to.equal(1);
    expect(cases.filter((it) => !it.asExpected).flatMap((it) => it.signatures)).to.deep.equal([
      'stale-learner-flag',
    ]);
  });

  it('says go by way of 3.5.24 under cluster-api', async () => {
    const { exitCode, conclusion, stdout } = await rehearse(
      '3.5.19 3.5.24 3.6.4 --like cluster-api',
    );
    expect(exitCode, stdout).to.equal(0);
    expect(conclusion.headline).to.match(/^Go: /);
  });

  it('says no-go to the same under kubeadm, whose order may change, and offers restarts', async () => {
    const chosen = 'kubeadm/newest-first,oldest-first,last';
    const { exitCode, conclusion } = await rehearse(
      '3.5.19 3.5.24 3.6.4 --like kubeadm --case',
      chosen,
    );
    expect(exitCode).to.equal(1);
    expect(conclusion.headline)
      .to.include('stale-learner-flag')
      .and.include('3.5.19 → 3.5.37 → 3.6.4, restarting every member');
  });

  it("fails on kubeadm's experimental flags at 3.7, and goes back from it", async () => {
    const config = place.save(
      'etcd.service',
      '[Service]\nExecStart=etcd --experimental-initial-corrupt-check=true\n',
    );
    const { exitCode, cases, stdout } = await rehearse(
      '3.6.18 3.7.5 --like etcd-druid --config',
      config,
    );
    expect(exitCode).to.equal(1);
    expect(cases.filter((it) => !it.asExpected).map((it) => it.name)).to.deep.equal([
      'config-as-written',
    ]);
    expect(stdout).to.include('downgrade enable 3.6` first (it worked here)');
  });

  it('seeds a 3.4 cluster from a backup, with the tool of 3.5', async () => {
    const { exitCode, stdout } = await rehearse(
      '3.4.16 3.5.21 --like etcd-druid --snapshot',
      snapshot('sound-3.4'),
    );
    expect(exitCode, stdout).to.equal(0);
  });
});
