import { expect } from 'chai';
import { applyOnce } from '../../../harness/engine/change.ts';
import { NotYet, until } from '../../../harness/engine/wait.ts';
import { fromGrpc } from '../../../harness/etcd/errors.ts';
import { rejection } from '../../support/rejection.ts';

const patience = { signal: new AbortController().signal, limitMs: 200 };
const said = (message) => fromGrpc(new Error(message));
const inTurn =
  (...answers) =>
  async () => {
    const answer = answers.shift();
    if (answer instanceof Error) throw answer;
    return answer;
  };

describe('a wait', () => {
  it('says what it wanted and what it last saw', async () => {
    const error = await rejection(
      until('a leader', () => Promise.reject(new NotYet('m1 follows nobody')), patience),
    );
    expect(error).to.include({
      kind: 'timeout',
      message: 'waited 0.2 s for a leader; last saw: m1 follows nobody',
    });
  });

  it('tells a transient error from a final one by its whole message', async () => {
    const final = '9 FAILED_PRECONDITION: etcdserver: can only promote a learner member';
    expect(
      await until('x', inTurn(said(`${final} which is in sync with leader`), 'done'), patience),
    ).to.equal('done');
    expect(await rejection(until('x', inTurn(said(final), 'done'), patience))).to.include({
      kind: 'refused',
    });
  });

  it('does not take a refusal for a lost connection because of its code', () => {
    expect(said('14 UNAVAILABLE: etcdserver: rpc not supported for learner').kind).to.equal(
      'refused',
    );
    expect(said('14 UNAVAILABLE: Connection dropped').kind).to.equal('uncertain');
  });
});

describe('a change', () => {
  const cluster = { until: (wanted, probe) => until(wanted, probe, patience) };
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
