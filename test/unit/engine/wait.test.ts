import { expect } from 'chai';
import { NotYet, until } from '../../../harness/engine/wait.ts';
import { inTurn, said, timeout } from '../../support/probes.ts';
import { rejection } from '../../support/refusal.ts';

describe('a wait', () => {
  it('says what it wanted and what it last saw', async () => {
    const error = await rejection(
      until('a leader', () => Promise.reject(new NotYet('m1 follows nobody')), timeout),
    );
    expect(error).to.include({
      kind: 'timeout',
      message: 'waited 0.2 s for a leader; last saw: m1 follows nobody',
    });
  });

  it('tells a transient error from a final one by its whole message', async () => {
    const final = '9 FAILED_PRECONDITION: etcdserver: can only promote a learner member';
    expect(
      await until('x', inTurn(said(`${final} which is in sync with leader`), 'done'), timeout),
    ).to.equal('done');
    expect(await rejection(until('x', inTurn(said(final), 'done'), timeout))).to.include({
      kind: 'refused',
    });
  });
});
