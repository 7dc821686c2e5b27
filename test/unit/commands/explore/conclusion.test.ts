import { expect } from 'chai';
import { exitCodeOf } from '../../../../harness/cli/exit.ts';
import { conclude } from '../../../../harness/commands/explore/conclusion.ts';
import { writeUp } from '../../../../harness/commands/explore/write-up.ts';
import { brokenRun } from '../../../support/reported-runs.ts';
import { findOf, searchOf } from '../../../support/searches.ts';

const exitOf = (exploration) =>
  exitCodeOf({ cases: [], exploration, conclusion: conclude(exploration) });
const SOMETIMES = { rate: { failed: 3, runs: 10 } };

describe("explore's conclusion", () => {
  it('lists new failures apart from known bugs, each with its rate', () => {
    const { headline, sections } = conclude(
      searchOf([findOf('a-bug'), findOf('new-1', SOMETIMES)]),
    );
    expect(headline).to.equal(
      'Found 1 new failure and 1 known bug in 10 procedures on 3.7.5 (60 s). Of these, 1 did not come again every time.',
    );
    expect(sections.slice(0, 2).map((it) => it.title)).to.deep.equal([
      'New failures',
      'Known bugs',
    ]);
    expect(sections[0].lines.join()).to.include('3 of 10 runs').and.include('new-1.md');
  });

  it('fails for what comes every time, and for what sometimes harms data', () => {
    const finds = [
      [],
      [findOf('new-1')],
      [findOf('new-1', SOMETIMES)],
      [findOf('new-1', { ...SOMETIMES, harmsData: true })],
    ];
    expect(finds.map((it) => exitOf(searchOf(it)))).to.deep.equal([0, 1, 0, 1]);
  });

  it('does not say that nothing was found, if nothing could be run', () => {
    const search = searchOf([], { procedures: 0, errors: ['no port', 'no port'] });
    expect(conclude(search).headline).to.equal(
      'Nothing was searched, since no procedure could be run: 2 runs ended in an error.',
    );
    expect(exitOf(search)).to.equal(2);
  });

  it("writes a new failure up with its versions, steps and logs, and keeps etcd's words as text", async () => {
    const run = brokenRun('``` <b>odd</b>', 1);
    const text = writeUp(
      findOf('new-1', { summary: run.result.summary }),
      run,
      await run.load(),
      'cases: []',
    );
    expect(text.match(/^## .*/gm)).to.deep.equal(
      ['Versions', 'Steps', 'Expected', 'Seen', 'Log lines', 'To reproduce it'].map(
        (it) => `## ${it}`,
      ),
    );
    expect(text)
      .to.match(/^- 3\.5\.19 /m)
      .and.match(/^1\. start m1/m)
      .and.include('strict-reconfig-check')
      .and.match(/^m\d: .*"warn"/m);
    expect(text)
      .to.match(/^# .*\\<b\\>/)
      .and.match(/^````\nStep \d+: .*``` <b>odd<\/b>$/m);
  });
});
