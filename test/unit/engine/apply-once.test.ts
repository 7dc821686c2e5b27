import { expect } from 'chai';
import { applyOnce } from '../../../harness/engine/apply-once.ts';
import { until } from '../../../harness/engine/wait.ts';
import { inTurn, said, timeout } from '../../support/probes.ts';
import { rejection } from '../../support/refusal.ts';

describe('a change', () => {
  const cluster = { until: (wanted, probe) => until(wanted, probe, timeout) };
  const timedOut = said('4 DEADLINE_EXCEEDED: Deadline exceeded');
  const refused = said('9 FAILED_PRECONDITION: etcdserver: too many learner members in cluster');

  it('is not sent again if it went through', async () => {
    expect(
      await applyOnce(cluster, { send: inTurn(timedOut, 'twice'), lookUp: inTurn('once') }),
    ).to.equal('once');
  });

  it('is not refused by its own first attempt, arriving late', async () => {
    expect(
      await applyOnce(cluster, {
        send: inTurn(timedOut, refused),
        lookUp: inTurn(undefined, 'late'),
      }),
    ).to.equal('late');
  });

  it('is refused when no attempt was in doubt', async () => {
    expect(
      await rejection(applyOnce(cluster, { send: inTurn(refused), lookUp: inTurn('x') })),
    ).to.include({ kind: 'refused' });
  });
});
