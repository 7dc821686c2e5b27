import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import axe from 'axe-core';
import { expect } from 'chai';
import { report } from '../../harness/commands/report/report.ts';
import { createConclusion } from '../../harness/model/status.ts';
import { logFile } from '../../harness/records/layout.ts';
import { OutFolder } from '../../harness/records/out-folder.ts';
import { PHONE, useBrowser } from '../support/browser.ts';
import { realRecord } from '../support/records.ts';
import { MARKUP } from '../support/reported-runs.ts';

const COMMANDS = [
  `etcdctl --endpoints=${'https://etcd.example:2379,'.repeat(9)} \\`,
  `  put a '${MARKUP}'`,
];
const steps = [{ where: 'On etcd1', text: 'Stop `etcd`.', commands: COMMANDS }, { text: MARKUP }];
const RUNBOOK = {
  title: 'Runbook: 3.5.21 → 3.6.4',
  blocks: [{ kind: 'table', head: ['Member', 'Id'], rows: [['etcd1', '`8e9e05c52164694d`']] }],
  sections: [
    { title: 'Upgrade', blocks: [{ kind: 'steps', steps }] },
    {
      title: 'Roll back',
      isFallback: true,
      blocks: [{ kind: 'checklist', items: ['A backup exists.'] }],
    },
  ],
};
const GO = createConclusion({
  headline: 'Go: 3.5.21 → 3.6.4 was healthy in 1 of 1 run. Follow runbook.md.',
  status: 'pass',
  answer: 'go',
  runbook: 'runbook.md',
  sections: [
    { title: 'The route', isReason: true, lines: Array(30).fill('A line of the route.') },
    { title: 'Changes', topic: 'changes', lines: ['A default is lower.'] },
    { title: 'Not checked', topic: 'unchecked', lines: ['Your disks.'] },
  ],
});

describe("a rehearsal's report, drawn again and served with no charset, on a phone", () => {
  const open = useBrowser();
  let folder, server, url;

  const store = (name, data) =>
    OutFolder.use(join(folder, name), {}, async (out) => {
      const { header, tries } = realRecord('two-cluster-versions/fixed');
      const lines = [header, ...tries[0].events].map((it) => JSON.stringify(it));
      out.write('m/c/1/events.jsonl', `${lines.join('\n')}\n`);
      for (const [member, log] of Object.entries(tries[0].logs))
        out.write(`m/c/1/${logFile(1, member)}`, log.join('\n'));
      out.write('results.json', JSON.stringify({ schema: 1, conclusion: GO }));
      out.write('runbook.md', '# Runbook');
      out.write('runbook.json', JSON.stringify(data));
      out.publish();
      return out.path;
    });

  before(async () => {
    folder = await mkdtemp(join(tmpdir(), 'rehearsal-'));
    await report([await store('stored', RUNBOOK)], { out: join(folder, 'drawn') });
    const page = await readFile(join(folder, 'drawn/index.html'));
    server = createServer((_, reply) => reply.setHeader('Content-Type', 'text/html').end(page));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    url = new URL(`http://127.0.0.1:${server.address().port}/`);
  });
  after(async () => {
    server?.close();
    await rm(folder, { recursive: true });
  });

  it('has the answer and its links on the first screen, and folds the details but for print', async () => {
    const page = await open(url, '', PHONE);
    const links = page.locator('.signposts a');
    expect(await links.allInnerTexts()).to.deep.equal([
      'What to do',
      'What changes',
      'What was not checked',
    ]);
    expect((await links.last().boundingBox()).y).to.be.below(PHONE.viewport.height - 40);
    expect(await page.innerText('main')).not.to.include('Your disks.');
    await links.last().click();
    await page.getByText('Your disks.').waitFor();
    expect((await page.getByText('Your disks.').boundingBox()).y).to.be.within(
      0,
      PHONE.viewport.height,
    );
    await page.emulateMedia({ media: 'print' });
    expect(await page.innerText('main')).to.include('A default is lower.');
  });

  it('opens the runbook as a page, which copies commands and keeps its ticks', async () => {
    const page = await open(url, '', {
      ...PHONE,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    await page.getByRole('link', { name: 'runbook.md' }).click();
    expect(await page.innerText('.runbook h1:focus')).to.equal(RUNBOOK.title);
    expect(await page.evaluate('document.documentElement.scrollWidth')).to.equal(
      PHONE.viewport.width,
    );
    expect(await page.innerText('.runbook')).to.include(MARKUP.replaceAll('`', ''));

    await page.getByRole('button', { name: 'Copy' }).click();
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    expect(await page.evaluate('navigator.clipboard.readText()')).to.equal(COMMANDS.join('\n'));
    await page.getByLabel('Stop etcd.').check();
    await page.reload();
    await page.locator('.runbook').waitFor();
    expect(await page.$$eval('.ticks input', (all) => all.map((it) => it.checked))).to.deep.equal([
      true,
      false,
      false,
    ]);

    await page.evaluate(axe.source);
    expect((await page.evaluate('axe.run()')).violations.map((it) => it.id)).to.deep.equal([]);
    await page.emulateMedia({ media: 'print' });
    expect(await page.locator('button:visible, nav:visible, #overview:visible').count()).to.equal(
      0,
    );
    expect(await page.innerText('main')).to.include('A backup exists.');
  });

  it('is refused by name if its data has a link that would run', async () => {
    const blocks = [{ kind: 'link', text: 'Guide', url: 'javascript:alert(1)' }];
    const stored = await store('damaged', { ...RUNBOOK, blocks });
    const error = await report([stored], { out: join(folder, 'refused') }).catch((it) => it);
    expect(error.message).to.include('runbook.json: it is damaged');
  });
});
