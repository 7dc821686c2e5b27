import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { list, report, run } from '../../../harness/commands/index.ts';
import { fileNameOf, OutFolder } from '../../../harness/commands/records/out-folder.ts';
import { refusal } from '../../support/cases.ts';
import { realRecord } from '../../support/records.ts';
import { refusalOf, useSavedFiles } from '../../support/saved-files.ts';

describe("a run's folder", () => {
  const save = useSavedFiles();

  it("replaces an earlier run's files, and nobody else's", () => {
    const folder = dirname(save('a/notes.txt', 'mine'));
    OutFolder.open(folder).write('m/c/1/events.jsonl', '');
    OutFolder.open(folder).write('gone/1/events.jsonl', '');
    save('a/m/c/1/notes.txt', 'mine too');
    OutFolder.open(folder).clear();
    const left = readdirSync(folder, { recursive: true });
    expect(left).to.have.members([
      '.etcd-repro-files',
      'notes.txt',
      'm',
      'm/c',
      'm/c/1',
      'm/c/1/notes.txt',
    ]);
  });

  it("refuses a folder with somebody's index.html, and leaves it as it was", () => {
    const file = save('b/index.html', 'mine');
    expect(refusal(() => OutFolder.open(dirname(file)))).to.include('no run wrote this file');
    expect([readdirSync(dirname(file)), readFileSync(file, 'utf8')]).to.deep.equal([
      ['index.html'],
      'mine',
    ]);
  });

  it('never removes a file outside itself', () => {
    const outside = save('c/outside', '');
    OutFolder.open(dirname(save('c/out/.etcd-repro-files', `../outside\n${outside}\n`))).clear();
    expect(existsSync(outside)).to.be.true;
  });

  it('says why it cannot be written to', () => {
    expect(refusal(() => OutFolder.open(join(save('d', ''), 'out')))).to.include(
      'a file is in the way',
    );
  });

  it('gives each name a safe folder of its own', () => {
    const names = ['..', '.', '../x', 'a/b', 'a:b', 'a_b', '-rf', 'é'.repeat(200)].map(fileNameOf);
    expect(new Set(names).size).to.equal(names.length);
    for (const name of names) expect(name).to.match(/^\w[\w.,=+-]{0,90}$/);
  });
});

describe('run', () => {
  const save = useSavedFiles();

  it('does not replace the run that its matrix belongs to', async () => {
    const out = OutFolder.open(dirname(save('e/notes', '')));
    out.write('found/m.yaml', 'cases: [{ path: [3.5.21] }]');
    expect(await refusalOf(run([out.at('found/m.yaml')], { out: out.path }))).to.include(
      'Choose another --out',
    );
    expect(existsSync(out.at('found/m.yaml'))).to.be.true;
  });

  it('refuses options that the command line would', async () => {
    for (const options of [
      { repeat: 0 },
      { jobs: 0 },
      { timing: 'slow' },
      { binaries: { 3.5: 'x' } },
    ]) {
      expect(await refusalOf(run(['learner-promotion'], options))).to.include(
        `the option ${Object.keys(options)}`,
      );
    }
  });

  it('finds the matrices of a folder, and not its reports', async () => {
    save('project/reports/1/results.json', '{}');
    save('project/package.json', '{}');
    const folder = dirname(save('project/m.yaml', 'cases: [{ path: [3.5.21] }]'));
    expect((await list([folder])).cases).to.have.length(1);
    expect(await refusalOf(list([join(folder, 'm.yaml/x')]))).to.include('no such file');
  });
});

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
      text.replace('"format":1', '"format":9'),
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
