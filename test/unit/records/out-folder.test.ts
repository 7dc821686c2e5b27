import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect } from 'chai';
import { filesWrittenIn } from '../../../harness/records/manifest.ts';
import { fileNameOf, OutFolder } from '../../../harness/records/out-folder.ts';
import { findRuns } from '../../../harness/records/reader.ts';
import { writeRun } from '../../support/out-folder.ts';
import { refusalOf, rejection } from '../../support/refusal.ts';
import { useSavedFiles } from '../../support/saved-files.ts';

describe("a run's folder", () => {
  const save = useSavedFiles();
  const open = (folder, options = {}) => OutFolder.use(folder, options, () => undefined);
  const contentsOf = (folder) =>
    Object.fromEntries(
      filesWrittenIn(folder).map((it) => [it, readFileSync(join(folder, it), 'utf8')]),
    );

  it('opens for a run that is already interrupted, so that it can say so in a report', async () => {
    const folder = dirname(save('a/notes.txt', 'mine'));
    await OutFolder.use(folder, { signal: AbortSignal.abort() }, (out) =>
      out.write('index.html', 'interrupted'),
    );
    expect(contentsOf(folder)).to.deep.equal({ 'index.html': 'interrupted' });
  });

  it("replaces an earlier run's files once the new run is whole, and nobody else's", async () => {
    const folder = dirname(save('a/notes.txt', 'mine'));
    const earlier = { 'm/c/1/events.jsonl': '', 'gone/1/events.jsonl': '', 'index.html': 'old' };
    await writeRun(folder, earlier);
    save('a/m/c/1/notes.txt', 'mine too');
    await OutFolder.use(folder, {}, (out) => {
      out.write('index.html', 'new');
      expect(contentsOf(folder)).to.deep.equal(earlier);
      expect(readFileSync(out.locate('index.html'), 'utf8')).to.equal('new');
      out.publish();
    });
    expect(contentsOf(folder)).to.deep.equal({ 'index.html': 'new' });
    expect(readdirSync(folder, { recursive: true })).to.have.members([
      '.etcd-repro-files',
      'index.html',
      'notes.txt',
      'm',
      'm/c',
      'm/c/1',
      'm/c/1/notes.txt',
    ]);
  });

  it('completes a replacement that a kill cut short', async () => {
    const folder = dirname(save('cut/.etcd-repro-files', 'old\nmoved\nwaiting\n'));
    const whole = 'cut/.etcd-repro-unfinished/whole';
    save('cut/old', 'old');
    save('cut/moved', 'new');
    save('cut/waiting', 'old');
    save(`${whole}/waiting`, 'new');
    save(`${whole}/.etcd-repro-files`, 'moved\nwaiting\n');
    await open(folder);
    expect(contentsOf(folder)).to.deep.equal({ moved: 'new', waiting: 'new' });
    expect(readdirSync(folder)).to.have.members(['.etcd-repro-files', 'moved', 'waiting']);
  });

  it('keeps an unfinished run apart from the earlier one, also for those who read the folder', async () => {
    const folder = await writeRun(dirname(save('apart/notes', '')), { 'first/events.jsonl': '' });
    const second = await writeRun(folder, { 'second/events.jsonl': '' }, { isWhole: false });
    const namesIn = (path) => findRuns(path).records.map((it) => basename(dirname(it)));
    expect([namesIn(folder), namesIn(second)]).to.deep.equal([['first'], ['second']]);
    const inputs = [join(second, 'second/events.jsonl')];
    expect(await refusalOf(open(folder, { inputs }))).to.include('would replace');
  });

  it("refuses a folder with somebody's index.html, and leaves it as it was", async () => {
    const file = save('b/index.html', 'mine');
    expect(await refusalOf(open(dirname(file)))).to.include('no run wrote this file');
    expect([readdirSync(dirname(file)), readFileSync(file, 'utf8')]).to.deep.equal([
      ['index.html'],
      'mine',
    ]);
  });

  it('is refused while another run writes to it, and not once that has thrown', async () => {
    const folder = dirname(save('busy/notes', ''));
    const first = OutFolder.use(folder, {}, async () => {
      throw new Error(await refusalOf(open(folder)));
    });
    expect((await rejection(first)).message).to.include('another run is writing to this folder');
    expect(readdirSync(folder)).to.deep.equal(['notes']);
  });

  it('is not held by the lock of a killed run', async () => {
    const folder = dirname(save('killed/notes', ''));
    mkdirSync(join(folder, '.etcd-repro.lock'));
    utimesSync(join(folder, '.etcd-repro.lock'), 1, 1);
    await open(folder);
    expect(readdirSync(folder)).to.deep.equal(['notes']);
  });

  it('never removes a file outside itself', async () => {
    const outside = save('c/outside', '');
    const folder = dirname(save('c/out/.etcd-repro-files', `inside\n../outside\n${outside}\n`));
    await writeRun(folder, { 'index.html': '' });
    expect(existsSync(outside)).to.be.true;
  });

  it('says why it cannot be written to', async () => {
    expect(await refusalOf(open(join(save('d', ''), 'out')))).to.include('a file is in the way');
  });

  it('gives each name a safe folder of its own', () => {
    const names = ['..', '.', '../x', 'a/b', 'a:b', 'a_b', '-rf', 'é'.repeat(200)].map(fileNameOf);
    expect(new Set(names).size).to.equal(names.length);
    for (const name of names) expect(name).to.match(/^\w[\w.,=+-]{0,90}$/);
  });
});
