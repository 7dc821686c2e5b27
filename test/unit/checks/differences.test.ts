import { expect } from 'chai';
import { eventsOf } from '../../../harness/model/record.ts';
import { verdictOn } from '../../support/verdicts.ts';

const ITSELF = 'compared-hops/control-against-itself';

/** The verdict once a member's reply to the first such request has been changed. */
function withReply(name, isWanted, change) {
  return verdictOn(name, ({ attempt }) => {
    const exchange = eventsOf(attempt, 'exchange').findLast(isWanted);
    change((exchange.new = structuredClone(exchange.new ?? exchange.old)));
  });
}

describe('the verdict on a comparison', () => {
  it('has no difference between a release and itself', () => {
    expect(verdictOn(ITSELF)).to.deep.include({ outcome: 'healthy', differences: [] });
  });

  it('is broken by one field of one reply, and gives the request and both replies', () => {
    const isRange = ({ request, old, isState }) => request.rpc === 'Range' && old.kvs && !isState;
    const { outcome, unexplained, differences } = withReply(
      ITSELF,
      isRange,
      (it) => it.kvs[0].version++,
    );
    expect([outcome, unexplained[0].during, unexplained[0].code]).to.deep.equal([
      'broken',
      'replies-match',
      'Range version',
    ]);
    const [{ request, known, paths, ...replies }] = differences;
    expect([request.rpc, known, paths]).to.deep.equal(['Range', null, ['kvs.0.version']]);
    expect(replies.new.kvs[0].version).to.equal(replies.old.kvs[0].version + 1);
  });

  it('is broken by a denial that is gone from the state', () => {
    const isDenial = ({ old, isState }) => isState && old.refused?.includes('permission denied');
    const { unexplained } = withReply(ITSELF, isDenial, (it) => delete it.refused);
    expect(unexplained.map((it) => it.during)).to.deep.equal(['state-matches']);
  });

  it('names the key that the state has lost, and the step before it was read', () => {
    const isState = ({ old, isState }) => isState && old.kvs?.length > 5;
    const { differences } = withReply(ITSELF, isState, (it) => it.kvs.splice(3, 1));
    expect(differences[0].summary).to.match(
      /^After step \d+ \(\w[^]*it has \d+ kvs, where 3.7.5 has \d+, and it lacks \{ key: [^[]*\}$/,
    );
  });

  it('does not call a missing answer a refusal', () => {
    const silence = (it) =>
      Object.assign(it, { refused: 'Deadline exceeded', status: 'NO_ANSWER' });
    const { differences } = withReply(
      ITSELF,
      (it) => it.request.rpc === 'Put' && it.old.header,
      silence,
    );
    expect(differences[0].summary).to.include('it never finishes its answer, where 3.7.5 takes it');
  });

  it('takes a known difference for unknown where both sides are of one release', () => {
    const verdict = verdictOn('compared-hops/to-3.7', ({ attempt }) => {
      for (const round of eventsOf(attempt, 'comparison')) round.members = [round.reference];
    });
    expect([verdict.outcome, ...verdict.signatures]).to.deep.equal([
      'broken',
      'refused-txn-applied',
    ]);
  });

  it('does not let a known difference excuse another in the same reply', () => {
    const verdict = withReply(
      'compared-hops/to-3.7',
      (it) => it.new,
      (it) => it.header.revision++,
    );
    expect(verdict.outcome).to.equal('broken');
    expect(verdict.signatures).to.include('keys-only-drops-lease');
  });

  it('lists what upstream meant without failing for it, after the bugs', () => {
    const { differences, unexplained } = verdictOn('compared-hops/between-patches');
    const intended = differences.map((it) => it.known.isIntended);
    expect(unexplained).to.be.empty;
    expect(intended).to.include(true).and.to.deep.equal(intended.toSorted());
  });

  it("gives a divergence's first revision and key, each member's record, and the one request", () => {
    const { differences, unchecked } = verdictOn('compared-hops/between-patches');
    const { example, summary } = differences.find(
      (it) => it.known.id === 'stricter-member-skips-txn',
    );
    expect(example.requests).to.have.length(1);
    expect(summary).to.match(
      /^Txn .* first differ at revision \d+, in the key ~test\/.*m1 has .*m3 has /,
    );
    expect(unchecked.join()).to.include(
      'Replies to writes that only the members on the later patch refuse',
    );
  });

  it('names the step that wrote the first revision in which members differ at a checkpoint', () => {
    const [{ text }] = verdictOn('txn-with-refused-range/affected').findings[0].explains;
    expect(text).to.match(
      /first differ at revision 7, in the key b: m1 has nothing, m2 has .* written by step 5 \(call Txn/,
    );
  });
});
