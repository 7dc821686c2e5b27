import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { exitCodeOf } from '../../../harness/cli/exit.ts';
import { conclude } from '../../../harness/commands/explore/conclusion.ts';
import { report } from '../../../harness/index.ts';
import { OutFolder } from '../../../harness/records/out-folder.ts';
import { isGood } from '../../../harness/report/headline.ts';
import { realRecord } from '../../support/records.ts';
import { refusalOf } from '../../support/refusal.ts';
import { NO_GO } from '../../support/reported-runs.ts';
import { useSavedFiles } from '../../support/saved-files.ts';
import { findOf, searchOf } from '../../support/searches.ts';

describe('report', () => {
  const save = useSavedFiles();
  function store(run, name, edit = (text) => text) {
    const { header, tries } = realRecord(name);
    for (const [member, lines] of Object.entries(tries[0].logs))
      save(`${run}/c/try-1/${member}.log`, `${lines.join('\n')}\n`);
    const text = [header, ...tries[0].events].map((it) => `${JSON.stringify(it)}\n`).join('');
    return dirname(dirname(save(`${run}/c/events.jsonl`, edit(text))));
  }

  it('merges runs into a folder that can be reported on in turn', async () => {
    const runs = [
      store('a', 'learner-promotion/affected'),
      store('b', 'learner-promotion/affected', (text) =>
        text.replace(/"startedAt":"\d+/, '"startedAt":"2999'),
      ),
      store('a-again', 'learner-promotion/affected'),
      store('c', 'zombie-members/hidden'),
    ];
    const { results, folder } = await report(runs, { out: `${runs[0]}-merged` });
    expect(results.cases.map((it) => `${it.outcome} ${it.repeat} ${it.record}`)).to.deep.equal([
      'reproduced 1 learner-promotion/affected/1/events.jsonl',
      'reproduced 2 learner-promotion/affected/2/events.jsonl',
      'latent 1 zombie-members/hidden/1/events.jsonl',
    ]);
    expect((await report([folder], { out: folder })).results).to.deep.equal(results);
  });

  it("keeps a command's conclusion and its matrix, however its run is merged", async () => {
    const run = store('concluded', 'learner-promotion/affected');
    const conclusion = { headline: 'No-go.', good: false, sections: [] };
    OutFolder.open(run).write('results.json', JSON.stringify({ schema: 1, conclusion }));
    save('concluded/rehearsal.yaml', 'cases: []');
    expect((await report([run], { out: run })).results.conclusion).to.deep.equal(conclusion);
    expect(readFileSync(join(run, 'index.html'), 'utf8')).to.include('<title>No-go.');

    const runs = [run, store('other', 'learner-promotion/fixed')];
    const { results, folder } = await report(runs, { out: `${run}-merged` });
    expect(results.conclusion).to.include({
      good: false,
      headline: 'No-go. See 1 more conclusion below.',
    });
    expect(readFileSync(join(folder, 'rehearsal.yaml'), 'utf8')).to.equal('cases: []');
  });

  function storeSearch(run, finds, changes) {
    const exploration = searchOf(finds, changes);
    for (const { matrix } of finds) save(`${run}/${matrix}`, `from ${run}`);
    const results = { schema: 1, conclusion: conclude(exploration), exploration, cases: [] };
    return dirname(save(`${run}/results.json`, JSON.stringify(results)));
  }

  it('merges searches into one, with the most reliable matrix of each failure', async () => {
    const runs = [
      storeSearch('s1', [findOf('a-bug', { rate: { failed: 1, runs: 10 }, harmsData: true })]),
      storeSearch('s2', [findOf('a-bug'), findOf('b-bug')], { seeds: [2] }),
      storeSearch('s3', [], { seeds: [3] }),
    ];
    const { conclusion, exploration } = await report(runs, { out: `${runs[0]}-merged` });
    expect(conclusion.headline).to.equal(
      'Found 2 known bugs in 30 procedures on 3.7.5 (180 s, 3 seeds).',
    );
    const find = exploration.found.find((it) => it.signatures[0] === 'a-bug');
    expect([readFileSync(find.matrix, 'utf8'), find.harmsData]).to.deep.equal(['from s2', true]);
    expect(exitCodeOf(await report([runs[2]], { out: `${runs[2]}-alone` }))).to.equal(0);
  });

  it('counts alike in any order or grouping, or twice, and is no better than its worst part', async () => {
    const withResults = (run, results) =>
      dirname(save(`${basename(run)}/results.json`, JSON.stringify({ schema: 1, ...results })));
    const parts = [
      store('p1', 'backup-from-learner/affected'),
      store('p2', 'negative-lease-id/affected', (text) =>
        text.replace(/"expect":\{.*?\}/, '"expect":"healthy"'),
      ),
      withResults(store('p3', 'first-login-on-3.4/affected'), {
        conclusion: { ...NO_GO, answer: 'no-go' },
      }),
      withResults(store('p4', 'forced-cluster-panics/affected'), { interrupted: true }),
      storeSearch('p5', [findOf('a-bug')]),
      storeSearch('p6', [], { seeds: [2] }),
    ];
    let merges = 0;
    const merge = (runs) => report(runs, { out: `${parts[0]}-merge-${merges++}` });
    const essence = (run) => ({
      cases: run.results.cases.map((it) => `${it.matrix} ${it.outcome} ${it.repeat}`),
      rest: [
        run.interrupted,
        run.conclusion?.headline,
        run.exploration?.procedures,
        exitCodeOf(run),
      ],
    });
    const alone = new Map();
    for (const part of parts) alone.set(part, await merge([part]));

    const groups = fc.array(fc.shuffledSubarray(parts, { minLength: 1 }), {
      minLength: 1,
      maxLength: 3,
    });
    const property = fc.asyncProperty(groups, async (groups) => {
      const folders = [];
      for (const group of groups) folders.push((await merge(group)).folder);
      const chosen = parts.filter((it) => groups.flat().includes(it));
      const whole = await merge([...folders, ...groups[0]]);
      expect(essence(whole)).to.deep.equal(essence(await merge(chosen)));
      expect(exitCodeOf(whole) === 0).to.equal(
        chosen.every((it) => exitCodeOf(alone.get(it)) === 0),
      );
      expect(isGood(whole)).to.equal(chosen.every((it) => isGood(alone.get(it))));
    });
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });

  it('reports on a record that was cut in the middle of a line', async () => {
    const run = store('cut', 'learner-promotion/fixed', (text) => text.slice(0, text.length / 2));
    const { results } = await report([run], { out: run });
    expect([results.interrupted, results.cases[0].outcome]).to.deep.equal([true, 'error']);
  });

  it('refuses a newer format by name, and a damaged line by number', async () => {
    const newer = store('newer', 'learner-promotion/fixed', (text) =>
      text.replace('"format":2', '"format":9'),
    );
    expect(await refusalOf(report([newer], { out: newer }))).to.include(
      'events.jsonl:1: record format 9 is newer',
    );
    const damaged = store('damaged', 'learner-promotion/fixed', (text) =>
      text.replace('\n', '\nnonsense\n'),
    );
    expect(await refusalOf(report([damaged], { out: damaged }))).to.include(
      'events.jsonl:2: this is not a line of a record',
    );
  });
});
