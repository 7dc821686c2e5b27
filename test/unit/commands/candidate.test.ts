import { expect } from 'chai';
import { bugCases } from '../../../harness/commands/candidate/bug-cases.ts';
import { distinctPlacements, place } from '../../../harness/commands/candidate/place.ts';
import { casesOf } from '../../../harness/commands/load.ts';
import { versionsOf } from '../../../harness/model/case.ts';

describe("a candidate's place", () => {
  const placed = (written, build) =>
    place(casesOf(`cases: [${written}]`, 'm.yaml')[0], build, build)?.with('3.9.9');
  const path = (...args: [string, string]) =>
    placed(...args) && versionsOf(placed(...args)).join(' ');

  it('is that of the last release of its minor version', () => {
    expect(path('{ path: [3.5.19, 3.5.21, 3.5.21, 3.6.4] }', '3.5.37')).to.equal(
      '3.5.19 3.9.9 3.9.9 3.6.4',
    );
  });

  it('may be in a step alone', () => {
    const [{ step }] = placed(
      '{ path: [3.4.16, { restart: { member: m1, version: 3.5.21 } }] }',
      '3.5.37',
    ).path;
    expect(step).to.include({ version: '3.9.9' });
  });

  it('is one more hop if it is of the next minor version, without the flags that are gone', () => {
    const written =
      '{ cluster: { flags: { experimental-compaction-batch-limit: 9 } }, path: [3.6.4] }';
    expect(placed(written, '3.7.5').path.at(-1).step).to.deep.include({
      to: '3.9.9',
      flags: { 'experimental-compaction-batch-limit': null },
    });
  });

  it('makes one case of those that differed only in the release that it replaces', () => {
    const cases = casesOf(
      `cases:
        - { name: fixed, path: [3.5.19, 3.5.24] }
        - { name: affected, path: [3.5.19, 3.5.21], expect: { latent: stale-learner-flag } }
        - { name: other, path: [3.5.16, 3.5.21] }`,
      'm.yaml',
    );
    const placements = cases.map((it) => place(it, '3.5.37', '3.5.37'));
    const names = distinctPlacements(placements, '3.5.37').map((it) => it.written.name);
    expect(names).to.deep.equal(['affected', 'other']);
  });

  for (const [why, written] of Object.entries({
    'is two minor versions behind': '{ path: [3.4.16] }',
    'is ahead': '{ path: [3.7.5] }',
    'ends in its failure': '{ path: [3.5.19], expect: { broken: x } }',
    'ends with a member down': '{ path: [3.5.21, { stop: m1 }] }',
    'ends with no quorum': '{ path: [3.5.21, { stop: all }] }',
    'leaves members further behind':
      '{ path: [3.4.16, { restart: { member: m1, version: 3.5.21 } }] }',
  }))
    it(`is nowhere on a path that ${why}`, () => expect(placed(written, '3.6.18')).to.be.undefined);
});

describe("a past bug's procedure on a candidate", () => {
  it('has the feature gate that took the place of its flag', async () => {
    const name = 'the candidate (3.7.5)';
    const { placements } = await bugCases({ build: { name }, latest: '3.7.5' }, '3.6.18');
    const placement = placements.find((it) => it.written.name === 'false-alarm-after-compaction');
    expect(placement.with(name).cluster.flags).to.have.all.keys(
      'feature-gates',
      'compact-hash-check-time',
      'compaction-batch-limit',
    );
  });
});
