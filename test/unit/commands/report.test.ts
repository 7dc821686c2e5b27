import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { report } from '../../../harness/index.ts';
import { OutFolder } from '../../../harness/records/out-folder.ts';
import { realRecord } from '../../support/records.ts';
import { refusalOf } from '../../support/refusal.ts';
import { useSavedFiles } from '../../support/saved-files.ts';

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
      store('b', 'learner-promotion/affected'),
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

  it("keeps a command's conclusion, unless its run is merged with another", async () => {
    const run = store('concluded', 'learner-promotion/affected');
    const conclusion = { headline: 'No-go.', good: false, sections: [] };
    OutFolder.open(run).write('results.json', JSON.stringify({ conclusion }));
    expect((await report([run], { out: run })).results.conclusion).to.deep.equal(conclusion);
    expect(readFileSync(join(run, 'index.html'), 'utf8')).to.include('<title>No-go.');

    const runs = [run, store('other', 'learner-promotion/fixed')];
    expect((await report(runs, { out: `${run}-merged` })).results.conclusion).to.be.undefined;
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
