import { expect } from 'chai';
import { ruleOnBase } from '../../../../harness/commands/check/base.ts';
import { askHealth, examine } from '../../../../harness/commands/check/health.ts';
import { resultOf } from '../../../../harness/commands/check/result.ts';
import { viewOf } from '../../../../harness/live/roster.ts';

const LIST = ['a', 'b', 'c'].map((id) => ({
  id,
  name: id,
  learner: false,
  peerUrls: [`http://${id}:2380`],
  clientUrls: [`http://${id}:2379`],
}));

const reportOf = (id, changes = {}, list = LIST) => ({
  list,
  status: {
    endpoint: `http://${id}:2379`,
    id,
    clusterId: '1',
    version: '3.6.18',
    clusterVersion: '3.6',
    isLeader: id === 'a',
    hasLeader: true,
    isLearner: false,
    raftIndex: 9,
    appliedIndex: 9,
    revision: 5,
    lag: 0,
    bytes: 1,
    alarms: [],
    hash: { revision: 5, compacted: 0, value: 7 },
    ...changes,
  },
});

function resultFor(asked, reports, silent = []) {
  const examination = examine(viewOf(reports, silent));
  return resultOf(examination, ruleOnBase(examination, asked), [askHealth(examination)]);
}

describe("check's first look", () => {
  const two = [reportOf('a'), reportOf('b')];
  const down = { endpoint: 'http://c:2379', reason: { fault: 'member', text: 'It is down.' } };

  for (const [state, expected, reports, silent] of [
    ['is sound', 'yes', [...two, reportOf('c')]],
    ['is down', 'no', two, [down]],
    [
      'has diverged',
      'no',
      [...two, reportOf('c', { hash: { revision: 5, compacted: 0, value: 8 } })],
    ],
    ['was not asked', 'unknown', two],
  ]) {
    it(`allows the stop of a member that ${state}, and counts it in every other question`, () => {
      expect(resultFor({ stop: 'c' }, reports, silent).answer).to.equal('yes');
      for (const other of [{ to: '3.6.18' }, { save: 'file' }, { since: 'file' }])
        expect(resultFor({ stop: 'c', ...other }, reports, silent).answer).to.equal(expected);
    });
  }

  it('does not say that the lists of separate clusters have the same members', () => {
    const apart = LIST.map((it) => reportOf(it.id, { isLeader: true }, [it]));
    expect(resultFor({}, apart).notes.join()).to.not.include('same members');
    expect(resultFor({}, two).notes.join()).to.include('same members');
  });

  it('doubts the stop of a learner that, as a voter, the quorum would need', () => {
    const withLearner = (voters) => {
      const list = LIST.slice(0, voters + 1).map((it, at) => ({ ...it, learner: at === voters }));
      const reports = list.map(({ id, learner }) => reportOf(id, { isLearner: learner }, list));
      return resultFor({ stop: list.at(-1).id }, reports).answer;
    };
    expect([withLearner(1), withLearner(2)]).to.deep.equal(['yes-if', 'yes']);
  });

  it('tells two nodes with one id apart without their metrics', () => {
    const lone = LIST.slice(0, 1);
    const second = (term) => reportOf('a', { endpoint: 'http://z:2379', term }, lone);
    const answerAt = (term) =>
      resultFor({}, [reportOf('a', { term: 2 }, lone), second(term)]).answer;
    expect([answerAt(2), answerAt(7)]).to.deep.equal(['yes', 'no']);
  });
});
