import { resolve } from 'node:path';
import { expect } from 'chai';
import { useCommand } from '../support/command.ts';
import { buildOf } from '../support/sabotage.ts';

const DENIED = '"etcdserver: permission denied"';

describe('compare', () => {
  const place = useCommand();
  const compare = async (...args) => {
    const ended = await place.repro(['compare', ...args, '--out', 'out', '--json']);
    return { ...ended, ...(ended.stdout && JSON.parse(ended.stdout)) };
  };
  const changes = ({ differences }, area?) =>
    differences
      .filter((it) => it.known?.id !== 'added' && (!area || it.area === area))
      .map((it) => it.summary);

  it('lists the four metrics that went in 3.5, and the alerts that use them', async () => {
    const rules = resolve('test/fixtures/monitoring/rules.yaml');
    const run = await compare('3.4.16', '3.5.37', '--case=surface', '--monitoring', rules);
    expect(run.exitCode, run.stderr).to.equal(0);
    expect(changes(run, 'metrics')).to.have.members(
      ['db_total_size_in_bytes', 'delete_total', 'put_total', 'txn_total'].map(
        (it) => `The metric etcd_debugging_mvcc_${it} is gone. Use etcd_mvcc_${it} instead.`,
      ),
    );
    expect(run.monitoring.map((it) => it.name)).to.deep.equal([
      'DatabaseNearlyFull',
      'etcd:puts:rate5m',
      'NoWrites',
    ]);
  });

  it('explains all that 3.6 changes of defaults, errors and tools', async () => {
    const run = await compare('3.5.37', '3.6.18', '--case=surface');
    expect(run.exitCode, run.stderr).to.equal(0);
    expect(changes(run)).to.include.members([
      'The default of snapshot-count changes from 100000 to 10000.',
      'The field `error` in an error of the gateway is gone. Use `message` instead.',
      'The command `etcdctl snapshot restore` is gone. Use `etcdutl snapshot restore` instead.',
    ]);
  });

  it('lists nothing between a release and itself, though both have a bug', async () => {
    const run = await compare(
      '3.6.18',
      '3.6.18',
      '--case=surface',
      '--case=cost',
      '--case=upgrade',
    );
    expect([run.exitCode, run.differences], run.stderr).to.deep.equal([0, []]);
    expect(run.cases[0].signatures).to.deep.equal(['refused-txn-applied']);
    expect(run.cost).to.have.length(6);
  });

  it('fails on a reply that a release changed by mistake', async () => {
    const run = await compare('3.6.18', '3.7.5', '--case=recovery');
    expect(run.exitCode, run.stderr).to.equal(1);
    expect(run.differences[0].known.link).to.include('22209');
    expect(run.differences[0].request.body).to.include({ keys_only: true });
  });

  it('sees what a build changes, and says that it has no tools to compare', async () => {
    const flags = '--max-txn-ops=64 --enable-grpc-gateway=false --pre-vote=false';
    const build = await buildOf(place, '3.6.18', `/bin/sleep 2; exec "$etcd" "$@" ${flags}`);
    const run = await compare('3.6.18', build, '--case=surface', '--case=cost');
    expect(run.exitCode, run.stderr).to.equal(1);
    expect(changes(run).join('\n'))
      .to.include('The default of max-txn-ops changes from 128 to 64.')
      .and.include('The default of pre-vote changes from true to false.')
      .and.include("The gateway's route /v3/lock/lock is gone.")
      .and.include('Restart time goes from');
    expect(JSON.stringify(run.conclusion.sections)).to.include(
      'etcdctl were not compared: the new build (3.6.18) comes without it',
    );
  });

  it('explains all that the experiments show of the oldest and the latest release', async () => {
    const run = await compare('3.4.9', '3.7.5', '--case=behaviour');
    expect(run.exitCode, run.stderr).to.equal(0);
    expect(run.differences.map((it) => [it.known.id, it.old, it.new])).to.have.deep.members([
      ['health-excludes-alarms', '"503"', '"200"'],
      ['serializable-health', '"503"', '"200"'],
      ['move-leader-guarded', '"etcdserver: bad leader transferee"', DENIED],
      ['maintenance-denial-reworded', '"auth: permission denied"', DENIED],
    ]);
  });

  it('refuses bad input before it starts anything', async () => {
    const complaint = async (...args) => (await compare(...args)).stderr;
    expect(await complaint('3.6.18', '3.5.37')).to.include('Give the older one first');
    expect(await complaint('3.6', '3.7.5')).to.include('3.6 is a minor version');
    expect(await complaint('3.6.18', 'nowhere')).to.include('no such file or folder');
  });
});
