import { expect } from 'chai';
import fc from 'fast-check';
import { conclude } from '../../../../harness/commands/bisect/conclusion.ts';
import { releasesBetween } from '../../../../harness/commands/bisect/releases-between.ts';
import { narrow } from '../../../../harness/commands/bisect/search.ts';

const sideOf = (version, ...codes) => ({
  version,
  words: `breaks with ${codes[0]}`,
  faults: codes.map((code) => ({ source: 'put', code, severity: 'service', example: code })),
});

describe('bisecting', () => {
  it('finds the release in which a second fault joins the first', async () => {
    const releases = releasesBetween('3.5.0', '3.5.9');
    const probe = async (it) => sideOf(it, 'alarm', ...(it >= '3.5.4' ? ['lost write'] : []));
    const sides = await narrow(releases, probe, () => false);
    const { headline, sections } = conclude(sides, new Map(), true);
    expect(headline).to.match(/^The outcome changes in 3.5.4: .* their other faults differ/);
    expect(sections[0].lines).to.deep.equal(['lost write']);
  });

  it('has no answer if it saw no change and could not try an end of the range', () => {
    const sides = [sideOf('3.5.0', 'alarm'), sideOf('3.5.1', 'alarm')];
    expect(conclude(sides, new Map(), true).status).to.equal('fail');
    const { status, headline } = conclude(sides, new Map([['3.5.2', 'offline']]), true);
    expect([status, headline.includes('may change in 3.5.2')]).to.deep.equal(['error', true]);
    expect(conclude(undefined, new Map(), false).status).to.equal('error');
  });

  it('runs on from one minor version into the next, and keeps a release candidate at an end', () => {
    expect(releasesBetween('3.5.36', '3.6.1')).to.deep.equal([
      '3.5.36',
      '3.5.37',
      '3.6.0',
      '3.6.1',
    ]);
    expect(releasesBetween('3.6.0-rc.2', '3.6.1')).to.deep.equal(['3.6.0-rc.2', '3.6.0', '3.6.1']);
  });

  it('says that a change between minor versions may be in a patch that it does not know', () => {
    const headline = (...versions) =>
      conclude(
        versions.map((version) => sideOf(version, version)),
        new Map(),
        true,
      ).headline;
    expect(headline('3.5.37', '3.6.0')).to.include('knows no 3.5 release after 3.5.37');
    expect(headline('3.5.23', '3.5.24')).not.to.include('knows no');
  });

  it('ends on the nearest releases that can be had, whatever is missing or at hand', async () => {
    const releases = releasesBetween('3.5.0', '3.5.20');
    const some = fc.subarray(releases);
    const property = fc.asyncProperty(fc.nat(21), some, some, async (change, missing, atHand) => {
      const tried = [];
      const outcomeOf = (it) => (releases.indexOf(it) < change ? 'old' : 'new');
      const probe = async (it) => (
        tried.push(it),
        missing.includes(it) ? undefined : sideOf(it, outcomeOf(it))
      );
      const sides = await narrow(releases, probe, (it) => atHand.includes(it));

      const had = releases.filter((it) => !missing.includes(it));
      const pair = [
        had.findLast((it) => outcomeOf(it) === 'old'),
        had.find((it) => outcomeOf(it) === 'new'),
      ];
      const due = had.length < 2 ? undefined : pair.every(Boolean) ? pair : [had[0], had.at(-1)];
      expect(sides?.map((it) => it.version)).to.deep.equal(due);
      expect(new Set(tried).size, 'nothing is asked for twice').to.equal(tried.length);
    });
    await fc.assert(property, { seed: 19557, numRuns: 300 });
  });
});
