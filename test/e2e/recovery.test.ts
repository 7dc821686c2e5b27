import { expect } from 'chai';
import { useCommand } from '../support/command.ts';

describe('recovery, and going down, on real etcd', () => {
  const place = useCommand();
  const eventsOfHealthy = async (written) => {
    const { cases } = await place.run(`cases: [{ ${written} }]`);
    expect(cases[0].outcome, cases[0].summary).to.equal('healthy');
    return place.events(cases[0]);
  };
  const unchecked = () => place.results().cases[0].unchecked.join(' ');
  const lastView = (events) => events.findLast((it) => it.type === 'observation').views[0];

  it('a lost quorum is forced back under traffic', async () => {
    const events = await eventsOfHealthy(
      'cluster: { traffic: true }, path: [3.5.21, 3.5.24, { kill: m2 }, { kill: m3 }, { force-new-cluster: m1 }]',
    );
    expect(unchecked()).to.match(
      /Whether the traffic that ends at step \d+ was still being served/,
    );
    expect(lastView(events).writes.checked).to.be.at.least(10);
  });

  it('a forced start may lack the writes that its member was down for, and no others', async () => {
    const events = await eventsOfHealthy(
      'path: [3.5.21, { put: 3 }, { stop: m3 }, { put: 5 }, { force-new-cluster: m3 }]',
    );
    expect(unchecked()).to.include('5 acknowledged writes that m3 was not seen to hold');
    expect(lastView(events).writes).to.include({ checked: 3, lost: 0 });
  });

  for (const [what, steps, version] of [
    ['enabled since', 'backup, { downgrade: 3.5 }', '3.6.0'],
    ['cancelled since', '{ downgrade: 3.5 }, backup, cancel-downgrade', '3.5.0'],
  ]) {
    it(`a restore takes back a downgrade that was ${what} the backup`, async () => {
      const events = await eventsOfHealthy(`path: [3.6.4, ${steps}, restore]`);
      expect(lastView(events).cluster).to.equal(version);
    });
  }

  it('a downgrade waits for the cluster version that the step before it brings', async () => {
    const events = await eventsOfHealthy(
      'path: [3.6.4, { downgrade: 3.5 }, cancel-downgrade, { downgrade: 3.5 }]',
    );
    const checkpoints = events.filter((it) => it.checkpoint).map((it) => it.views[0].cluster);
    expect(checkpoints).to.deep.equal(['3.6.0', '3.5.0', '3.6.0', '3.5.0']);
  });
});
