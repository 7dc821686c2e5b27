import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'chai';
import fc from 'fast-check';
import { exitCodeOf } from '../../../harness/cli/exit.ts';
import { conclude } from '../../../harness/commands/explore/conclusion.ts';
import { report } from '../../../harness/index.ts';
import { describeRun } from '../../../harness/report/console.ts';
import { renderJobSummary } from '../../../harness/report/github.ts';
import { headline, isGood } from '../../../harness/report/headline.ts';
import { writeRun } from '../../support/out-folder.ts';
import { realRecord, storedRecord } from '../../support/records.ts';
import { refusalOf } from '../../support/refusal.ts';
import { NO_GO } from '../../support/reported-runs.ts';
import { useSavedFiles } from '../../support/saved-files.ts';
import { findOf, searchOf } from '../../support/searches.ts';

describe('report', () => {
  const save = useSavedFiles();
  function store(run, name, edit = (text) => text, read = realRecord) {
    const { header, tries } = read(name);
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
    expect(results.cases.map((it) => it.from)).to.deep.equal(['a', 'b', 'c']);
    expect(readFileSync(join(folder, 'index.html'), 'utf8')).to.include('from a and b');
    expect((await report([folder], { out: folder })).results).to.deep.equal(results);
  });

  it("keeps a command's conclusion and its matrix, however its run is merged", async () => {
    const run = store('concluded', 'learner-promotion/affected');
    const conclusion = { headline: 'No-go.', status: 'fail', good: false, sections: [] };
    await writeRun(run, {
      'results.json': JSON.stringify({ schema: 1, conclusion }),
      'rehearsal.yaml': 'cases: []',
    });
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

  it('counts all the case runs when a plain run fails beside a Go, and names its failures first', async () => {
    const conclusion = { headline: 'Go.', status: 'pass', good: true, answer: 'go', sections: [] };
    const runs = [
      withResults(store('go', 'learner-promotion/fixed'), { conclusion }),
      store('plain', 'zombie-members/hidden', (text) =>
        text.replace(/"expect":\{[^}]*\}/, '"expect":"healthy"'),
      ),
    ];
    const { headline, sections } = (await report(runs, { out: `${runs[0]}-merged` })).conclusion;
    expect(headline).to.match(
      /^Of 2 case runs, 1 came from plain runs, and 1 of those did not end as expected\./,
    );
    expect(sections[1].lines[0]).to.match(/^zombie-members\/hidden: /);
  });

  it('keeps the conditions of a Go, and the limits of the cases that are merged with it', async () => {
    const conditions = ['Take a backup.'];
    const sections = [{ title: 'Not checked', lines: ['Your disks.'], topic: 'unchecked' }];
    const conclusion = { headline: 'Go.', good: true, answer: 'go', conditions, sections };
    const runs = [
      withResults(store('go-if', 'learner-promotion/fixed'), { conclusion }),
      store('limited', 'two-cluster-versions/fixed', (text) =>
        text.replace(
          /^(?=.*"type":"try-ended")/m,
          '{"type":"unchecked","at":1,"step":1,"text":"The leases were not read."}\n',
        ),
      ),
    ];
    const merged = await report(runs, { out: `${runs[0]}-merged` });
    expect(merged.conclusion).to.deep.include({ answer: 'go', conditions });
    expect(readFileSync(join(merged.folder, 'index.html'), 'utf8')).to.match(
      /What the cases did not check.*The leases were not read/,
    );
  });

  const withResults = (run, results) =>
    dirname(save(`${basename(run)}/results.json`, JSON.stringify({ schema: 1, ...results })));

  it('carries what a run wrote but for copies of a config, and names it by its new place', async () => {
    const files = ['runbook.md', 'found/a.yaml'];
    const rehearsal = (run, name) => {
      const sections = [{ title: 'Files', lines: ['See runbook.md, and found/.'], isReason: true }];
      save(`${run}/private.txt`, 'mine');
      return writeRun(store(run, name), {
        'results.json': JSON.stringify({
          schema: 1,
          conclusion: { ...NO_GO, sections },
          cases: [name],
        }),
        ...Object.fromEntries(files.map((it) => [it, run])),
        'configs/1-3.6.4/etcd.conf': 'secret',
      });
    };
    const runs = [
      await rehearsal('r1', 'negative-lease-id/affected'),
      await rehearsal('r2', 'zombie-members/hidden'),
    ];
    const once = await report(runs, { out: `${runs[0]}-once` });
    const { folder, parts, conclusion } = await report([once.folder], { out: `${runs[0]}-twice` });
    const carried = readdirSync(join(folder, 'runs'), { recursive: true, withFileTypes: true });
    expect(carried.filter((it) => it.isFile())).to.have.length(4);
    const read = (part) => files.map((it) => readFileSync(join(folder, part.folder, it), 'utf8'));
    expect(parts.map((it) => read(it).join())).to.have.members(['r1,r1', 'r2,r2']);
    const [, ...reasons] = conclusion.sections.filter((it) => it.isReason);
    expect(reasons.flatMap((it) => it.lines)).to.deep.equal(
      parts.map((it) => `See ${it.folder}/runbook.md, and ${it.folder}/found/.`),
    );
  });

  const patched = (text) => text.replace(/"source":"\w+"/, '"source":"binary"');
  const inYear = (year, text) => text.replace(/"startedAt":"\d+/, `"startedAt":"${year}`);

  it('never takes a patched build, another path or other settings for a repeat', async () => {
    const edits = [
      (text) => text,
      (text) => text.replace(/"seed":\d+/, '"seed":7'),
      patched,
      (text) => patched(text).replace(/"sha256":"\w/, '"sha256":"x'),
      (text) => text.replace('"title":"restart m1"', '"title":"restart m2"'),
      (text) => text.replace('"versions":', '"pathDigest":"other","versions":'),
      (text) => text.replace('"tls":false', '"tls":true'),
      (text) => text.replace('"versions":', '"grid":{"name":"g","axes":[]},"versions":'),
    ];
    const runs = edits.map((edit, at) =>
      store(`v${at}`, 'negative-lease-id/affected', (text) => inYear(3000 + at, edit(text))),
    );
    const merged = await report(runs, { out: `${runs[0]}-merged` });
    expect(merged.results.cases.map((it) => it.variant)).to.deep.equal([1, 1, 2, 3, 4, 5, 6, 7]);
    expect(describeRun(merged, {}, true))
      .to.include('affected (variant 1) ×2')
      .and.match(/affected \(variant 2\) .*\n +3\.5\.1 \(own build\)/);
  });

  it('keeps saying that a build was not run, unless another part ran it', async () => {
    const idle = withResults(store('u1', 'zombie-members/hidden'), { unusedBinaries: ['3.5.1'] });
    const once = await report([idle], { out: `${idle}-once` });
    const twice = await report([once.folder], { out: `${idle}-twice` });
    expect(headline(twice)).to.include('No case ran your --binary for 3.5.1');
    const user = store('u2', 'negative-lease-id/affected', patched);
    const { results } = await report([once.folder, user], { out: `${idle}-both` });
    expect(results).not.to.have.property('unusedBinaries');
  });

  it('compares with a baseline, and exits 1 only if a case got worse', async () => {
    const sound = store('sound', 'two-cluster-versions/fixed');
    const sick = store('sick', 'two-cluster-versions/affected', (text) =>
      text
        .replace('"name":"affected"', '"name":"fixed"')
        .replace(/"expect":\{.*?\}/, '"expect":"healthy"'),
    );
    const compare = (run, baseline) => report([run], { baseline, out: `${sound}-compared` });
    const worse = await compare(sick, sound);
    const stored = JSON.parse(readFileSync(join(worse.folder, 'results.json'), 'utf8'));
    expect(stored.changes).to.have.length(1);
    expect(stored.changes[0]).to.nested.include({
      matrix: 'two-cluster-versions',
      name: 'fixed',
      'before.outcome': 'healthy',
      'after.outcome': 'reproduced',
    });
    for (const text of [
      describeRun(worse, {}),
      renderJobSummary(worse),
      readFileSync(join(worse.folder, 'index.html'), 'utf8'),
    ])
      expect(text).to.include('1 case got worse').and.include('was 3.4.3, and is 3.4.0');

    const ends = [worse, await compare(sound, sick), await compare(sick, sick)];
    expect(ends.map((it) => [exitCodeOf(it), isGood(it), headline(it)])).to.deep.equal([
      [1, false, 'Since the baseline, 1 case got worse.'],
      [0, true, 'Since the baseline, no case got worse. 1 case got better.'],
      [0, false, 'Since the baseline, no case got worse. 1 case still fails.'],
    ]);
    const noGo = withResults(store('no-go', 'two-cluster-versions/fixed'), { conclusion: NO_GO });
    expect(exitCodeOf(await compare(noGo, sound))).to.equal(1);
  });

  it('refuses a baseline that is empty, or that holds the run', async () => {
    const run = store('all/new', 'two-cluster-versions/fixed');
    const empty = withResults('empty', {});
    const refused = (baseline) => refusalOf(report([run], { baseline, out: `${empty}-out` }));
    expect(await refused(dirname(run))).to.include('would count on both sides');
    expect(await refused(empty)).to.include('no case to compare with');
  });

  it('refuses to write over its baseline', async () => {
    const today = store('today', 'two-cluster-versions/fixed');
    const { folder } = await report([store('old', 'zombie-members/hidden')], { out: `${today}-b` });
    const before = readdirSync(folder, { recursive: true });
    for (const baseline of [folder, join(folder, 'zombie-members')])
      expect(await refusalOf(report([today], { baseline, out: folder }))).to.include(
        'another --out',
      );
    expect(readdirSync(folder, { recursive: true })).to.deep.equal(before);
  });

  function storeSearch(run, finds, changes) {
    const exploration = searchOf(finds, changes);
    for (const { matrix } of finds) save(`${run}/${matrix}`, `from ${run}`);
    const results = { schema: 1, conclusion: conclude(exploration), exploration, cases: [] };
    return dirname(save(`${run}/results.json`, JSON.stringify(results)));
  }

  it('refuses to write into a new folder of its baseline', async () => {
    const [baseline, run] = ['old', 'new'].map((it) => store(it, 'zombie-members/hidden'));
    expect(await refusalOf(report([run], { baseline, out: join(baseline, 'a/b') }))).to.include(
      'into the baseline',
    );
  });

  it("does not let a search speak for a run that was written into the search's folder", async () => {
    const exploration = searchOf([]);
    const results = { exploration, conclusion: conclude(exploration) };
    const search = withResults('outer', results);
    store('outer/later', 'zombie-members/hidden', (text) =>
      text.replace(/"expect":\{[^}]*\}/, '"expect":"healthy"'),
    );
    save('outer/later/results.json', '{ "schema": 1 }');
    expect(exitCodeOf(await report([search], { out: `${search}-merged` }))).to.equal(1);
  });

  it("takes no folder for a run that has only another program's results", async () => {
    const folder = dirname(save('foreign/results.json', '{}'));
    expect(await refusalOf(report([folder], { out: `${folder}-out` }))).to.include('is not a run');
  });

  it('knows the copy of a record of an earlier format for the same record', async () => {
    const run = store('format-2', 'learner-promotion/affected', undefined, storedRecord);
    const { folder } = await report([run], { out: `${run}-copy` });
    expect((await report([run, folder], { out: `${run}-both` })).cases).to.have.length(1);
  });

  it("does not replace a run's answer with a report on one of its cases", async () => {
    const run = withResults(store('whole', 'learner-promotion/fixed'), { conclusion: NO_GO });
    expect(await refusalOf(report([join(run, 'c')], { out: run }))).to.include('its answer');
  });

  it('forgets the answer of a run that has been replaced in its folder', async () => {
    const shard = store('shards/1', 'learner-promotion/fixed');
    const statusWith = async (results) => {
      save('shards/1/results.json', JSON.stringify({ schema: 1, ...results }));
      return exitCodeOf(await report([dirname(shard)], { out: dirname(shard) }));
    };
    expect([await statusWith({ interrupted: true }), await statusWith({})]).to.deep.equal([2, 0]);
  });

  it('counts the latent damage that was expected, and says when damage may have lasted', async () => {
    const hidden = store('latent', 'zombie-members/hidden');
    expect(headline(await report([hidden], { out: hidden }))).to.include('1 left latent damage');
    const cut = store('stopped', 'learner-promotion/affected', (text) =>
      text.slice(0, text.search(/^.*"step":21\b/m)),
    );
    await report([cut], { out: cut });
    const [, packed] = /data-parts="[^"]*">([^<]*)/.exec(readFileSync(`${cut}/index.html`, 'utf8'));
    expect(gunzipSync(Buffer.from(packed, 'base64')).toString())
      .to.include('the damage may have lasted')
      .and.not.include('did not find it');
  });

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
    const parts = [
      store('p0', 'backup-from-learner/affected', (text) => inYear(3000, patched(text))),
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
      cases: run.results.cases.map((it) => `${it.matrix} ${it.outcome} ${it.repeat} ${it.variant}`),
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

  it('refuses a run that has lost a record, since that case may have failed', async () => {
    const cases = ['c', 'lost'].map((it) => ({ record: `${it}/events.jsonl` }));
    const run = withResults(store('partial', 'learner-promotion/fixed'), { cases });
    const out = `${run}-out`;
    expect(await refusalOf(report([run], { out }))).to.include(
      'lists the record lost/events.jsonl, which is missing',
    );
    expect(exitCodeOf(await report([join(run, 'c')], { out }))).to.equal(0);
  });

  it('does not pass a run that was killed between two cases', async () => {
    const run = store('killed', 'learner-promotion/fixed');
    save('killed/.etcd-repro-files', 'c/events.jsonl\n');
    const reported = await report([run], { out: `${run}-out` });
    expect([reported.interrupted, exitCodeOf(reported)]).to.deep.equal([true, 2]);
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
