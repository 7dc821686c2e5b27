import { expect } from 'chai';
import { useCommand } from '../support/command.ts';
import { buildOf } from '../support/sabotage.ts';

describe('the experiments of compare', () => {
  const place = useCommand();

  it('tell each setting that a build ignores, and a series that it cannot finish', async () => {
    const build = await buildOf(
      place,
      '3.6.18',
      `unset ETCD_MAX_TXN_OPS
      for it; do
        shift
        case $it in
          --client-cert-auth=* | --trusted-ca-file=* | --corrupt-check-time=*) ;;
          *) set -- "$@" "$it" ;;
        esac
      done
      exec "$etcd" --max-txn-ops=100 "$@" --max-learners=2`,
    );
    const args = ['compare', '3.6.18', build, '--case=behaviour', '--out=out', '--json'];
    const { exitCode, stdout, stderr } = await place.repro(args);
    expect(exitCode, stderr).to.equal(1);
    const summaries = JSON.parse(stdout).differences.map((it) => it.summary);
    expect(summaries.join('\n'))
      .to.match(/that is given in the environment changes from .* to "success"/)
      .and.match(/a caller with no certificate changes from .* to "let in as a client, turned away/)
      .and.match(/a damaged store raises changes from "CORRUPT" to "no alarm"/)
      .and.match(/a second learner changes from .* to "success"/)
      .and.match(/too many operations in txn request, in the experiment on the delivery of one txn/)
      .and.not.include('given as a flag');
  });
});
