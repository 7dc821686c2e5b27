import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import fc from 'fast-check';
import { judge } from '../../../../harness/checks/judge.ts';
import { inspect } from '../../../../harness/commands/inspect/inspect.ts';
import { lastTry } from '../../../../harness/index.ts';
import { realRecord, realRecordNames } from '../../../support/records.ts';
import { refusalOf } from '../../../support/refusal.ts';
import { fixture, useSavedFiles } from '../../../support/saved-files.ts';

// Trimmed logs of real runs. Each name begins with the signature that it shows, or with `healthy`.
const NAMES = readdirSync(fixture('logs'));
const linesOf = (name) =>
  readFileSync(fixture(`logs/${name}`), 'utf8')
    .trimEnd()
    .split('\n');

const COLLECTORS = {
  'as etcd wrote it': (line) => line,
  journald: (line) => `Dec 25 03:44:03 cp-1 etcd[812]: ${line}`,
  'journalctl -o json': (line) => JSON.stringify({ _PID: '812', MESSAGE: line }),
  "docker's json-file": (line) => JSON.stringify({ log: `${line}\n`, stream: 'stderr' }),
  'docker compose': (line) => `\u001b[36metcd-1  | \u001b[0m${line}`,
  kubelet: (line) => `2026-12-25T03:44:03.123456789Z stderr F ${line}`,
  logfmt: (line) => `level=info msg=${JSON.stringify(line)} component=etcd`,
  'a pretty journal': (line) => JSON.stringify({ MESSAGE: line, _PID: '8' }, null, 2),
  Windows: (line) => `${line}\r`,
  'a web page': (line) => line.replaceAll(' ', '\u00A0'),
  CSV: (line) => `03:44:03,"${line.replaceAll('"', '""')}"`,
  'journalctl -o export': (line) => `_PID=812\nMESSAGE=${line}\n`,
};

/** These put many lines into one value. */
const EXPORTERS = {
  'a list of events': (lines) => JSON.stringify({ events: lines.map((message) => ({ message })) }),
  'a pretty list': (lines) =>
    JSON.stringify({ events: lines.map((message) => ({ message })) }, null, 2),
  "a command's output": (lines) => `ok: [cp-1] => ${JSON.stringify({ stdout: lines.join('\n') })}`,
};

describe('inspect, of logs', () => {
  const save = useSavedFiles();
  const look = (lines) => inspect([save('etcd.log', lines.join('\n'))]);
  const found = async (lines) => (await look(lines)).findings.map((it) => it.signature);

  for (const name of NAMES) {
    it(`judges ${name}, however it was collected`, async () => {
      const expected = name.startsWith('healthy') ? [] : [name.split('.')[0]];
      for (const [collector, dress] of Object.entries(COLLECTORS)) {
        expect(await found(linesOf(name).map(dress)), collector).to.deep.equal(expected);
      }
      for (const [exporter, pack] of Object.entries(EXPORTERS))
        expect(await found([pack(linesOf(name))]), exporter).to.deep.equal(expected);
    });
  }

  const healthy = () => linesOf(NAMES.find((it) => it.startsWith('healthy')));

  it('says so if a log has too many starts to examine them all', async () => {
    const starts = Array.from({ length: Math.ceil(12_000 / healthy().length) }, healthy);
    const { doubts } = await look(starts.flat());
    expect(doubts.map((it) => it.text).join()).to.include('the oldest were not examined');
  });

  it('takes a later start for the end of an unknown flag, and not of a damaged page', async () => {
    const restart =
      '{"level":"info","caller":"embed/serve.go:1","msg":"ready to serve client requests"}';
    expect(await found(['flag provided but not defined: -enable-v2', restart])).to.be.empty;
    expect(await found(['panic: page 12 already freed', restart])).to.deep.equal(['db-damaged']);
  });

  it('does not take a time in milliseconds for the id of a member', async () => {
    const line =
      '1700000000000 {"level":"info","caller":"mvcc/index.go:1","msg":"compact tree index"}';
    expect((await look([line])).logs).to.have.length(1);
  });

  it('names the folders that it did not search', async () => {
    const top = dirname(save('bundle/ok.log', healthy().join('\n')));
    symlinkSync(dirname(save('elsewhere/etcd.log', 'panic: unseen')), `${top}/link`);
    save(`bundle/${'d/'.repeat(9)}etcd.log`, 'panic: unseen');
    expect((await inspect([top])).skipped.join()).to.match(/\/d: is a link.*\/link: is a link/);
  });

  it('quotes the lines, and gives the fix and the matrix', async () => {
    const lines = linesOf('zombie-members.log');
    const { findings, logs } = await look(lines);
    expect(logs[0]).to.deep.include({ lines: lines.length, versions: ['3.6.4'] });
    expect(findings[0]).to.include({ matrix: 'zombie-members' }).and.have.property('fixed');
    expect(findings[0].logs).to.have.length(4);
    for (const { line, text } of findings[0].logs) expect(text).to.equal(lines[line - 1]);
  });

  it('leaves it open if one pasted line could be innocent', async () => {
    const line = linesOf('stale-learner-flag.refused.log').find((it) => it.includes('too many'));
    const { findings, doubts } = await look([line.slice(20, -1)]);
    expect(findings).to.be.empty;
    expect(doubts[0].text).to.contain('stale-learner-flag');
    expect((await look([`+ grep -q '${line}'`])).doubts).to.be.empty;
  });

  it('leaves it open whether anybody meant a running member to be removed', async () => {
    const { logs } = lastTry(realRecord('learner-promotion/fixed'));
    const removed = Object.values(logs).find((it) => it.join().includes('permanently removed'));
    const { findings, doubts } = await look(removed);
    expect(findings).to.be.empty;
    expect(doubts.map((it) => it.text).join()).to.contain('may be a sign of member-removed');
  });

  it('judges a log alike with its newest line first', async () => {
    for (const name of ['healthy.replaced.log', 'stale-learner-flag.refused.log'])
      expect(await found(linesOf(name).toReversed()), name).to.deep.equal(
        await found(linesOf(name)),
      );
  });

  it('quotes a fatal line that nothing explains, and no other', async () => {
    const lines = [...linesOf('healthy.in-place.log'), 'panic: something new'];
    expect((await look(lines)).unexplained.map((it) => it.line)).to.deep.equal([lines.length]);
    for (const name of NAMES) expect((await look(linesOf(name))).unexplained, name).to.be.empty;
  });

  it('finds a panic in any wrapper, and not in a key that a warning quotes', async () => {
    const healthy = linesOf('healthy.late-3.5.log');
    const lines = [...healthy, 'panic: something new'];
    for (const text of [
      ...Object.values(COLLECTORS).map((dress) => lines.map(dress)),
      ...Object.values(EXPORTERS).map((pack) => [pack(lines)]),
      [...healthy, 'time="03:44:03" level=fatal msg="etcd exited"'],
    ])
      expect((await look(text)).unexplained, text.at(-1).slice(-80)).to.have.length(1);
    const slow = '{"level":"warn","caller":"a.go:1","msg":"slow","key":"/events/kernel panic: x"}';
    expect((await look([...healthy, slow])).unexplained).to.be.empty;
  });

  it('says so if a line is too long to read to its end', async () => {
    const { doubts } = await look([...linesOf('healthy.late-3.5.log'), 'x'.repeat(2 ** 19)]);
    expect(doubts.map((it) => it.text).join()).to.include("a line's first 256 KiB");
  });

  it('finds an alarm until it is disarmed, and asks about one that a defragmentation may have ended', async () => {
    const [raising, raised, disarmed, defragmented] = [
      'message exceeded backend quota; raising alarm',
      'alarm raised',
      'alarm disarmed',
      'finished defragment',
    ].map((msg) => `{"level":"warn","caller":"etcdserver/apply.go:1","msg":"${msg}"}`);
    expect(await found([raising, raised])).to.deep.equal(['alarm-raised']);
    expect(await look([raising, raised, disarmed])).to.deep.include({ findings: [], doubts: [] });
    expect(await found([raising])).to.deep.equal(['alarm-raised']);
    expect((await look([raising, defragmented])).doubts[0].text).to.include('alarm-raised');
  });

  it('lets go of an everyday error once the member has served clients again', async () => {
    const served = linesOf('alarm-raised.text.log').filter((it) => !it.includes('alarm'));
    const { findings, past } = await look([...linesOf('address-in-use.text.log'), ...served]);
    expect([findings, past.map((it) => it.signature)]).to.deep.equal([[], ['address-in-use']]);
  });

  const logged = (level, msg, error) => JSON.stringify({ level, caller: 'a/a.go:1', msg, error });

  it('lets go of a divergence when a check passes, and not when the member merely serves', async () => {
    const lines = [
      logged('warn', 'found hash mismatch'),
      logged('info', 'ready to serve client requests'),
    ];
    expect(await found(lines)).to.deep.equal(['members-diverged']);
    expect(await found([...lines, logged('info', 'successfully checked hash on whole cluster')])).to
      .be.empty;
  });

  it('tells harmless lines from errors in the same words', async () => {
    const locked = 'fileutil: file already locked';
    const arch = 'running etcd on unsupported architecture since ETCD_UNSUPPORTED_ARCH is set';
    for (const [line, ...expected] of [
      [logged('warn', 'failed to lock file', locked)],
      [logged('fatal', 'failed to open WAL', locked), 'data-dir-in-use'],
      [logged('info', arch)],
      [logged('error', arch), 'unsupported-architecture'],
    ])
      expect(await found([line]), line).to.deep.equal(expected);
  });

  it('knows the errors that come with no fatal line', async () => {
    for (const [line, expected] of [
      ['unexpected error setting up listen-peer-urls: no valid URLs given', 'settings-conflict'],
      [
        'http://a:2379 is unhealthy: failed to commit proposal: context deadline exceeded',
        'endpoint-unhealthy',
      ],
    ])
      expect(await found([line]), line).to.deep.equal([expected]);
  });

  it("takes no error from another program's line, or from a key that etcd quotes", async () => {
    const lines = [
      ...linesOf('healthy.late-3.5.log'),
      'Dec 25 03:44:03 cp-1 kubelet[9]: write /var/log/pods/a: no space left on device',
      '{"level":"warn","caller":"a.go:1","msg":"apply request took too long","request":"key:too many open files"}',
    ];
    expect(await found(lines)).to.be.empty;
  });

  it('names the known bugs of that release which end in the same words', async () => {
    const lines = linesOf('db-behind-snapshot.json.log');
    const suspectsIn = async (log) => (await look(log)).findings[0].facts.join();
    expect(await suspectsIn(lines)).to.equal('');
    expect(await suspectsIn(lines.map((it) => it.replace('3.6.18', '3.5.3'))))
      .to.include('alarm-list-breaks-restart')
      .and.include('denied-write-breaks-restart');
  });

  it('finds nothing in the logs of any recorded run that was healthy', async () => {
    const records = realRecordNames().map((it) => realRecord(it));
    const healthy = records.filter((it) => judge(it).outcome === 'healthy');
    expect(healthy).to.have.length.above(5);
    for (const record of healthy) {
      for (const [member, lines] of Object.entries(lastTry(record).logs)) {
        const name = `${record.header.matrix.name}/${record.header.name} ${member}`;
        expect(await look(lines), name).to.deep.include({ findings: [], unexplained: [] });
      }
    }
  });

  it('names the release that dropped a flag, and what takes its place', async () => {
    const { findings } = await look(['flag provided but not defined: -experimental-memory-mlock']);
    expect(findings[0].facts).to.deep.equal([
      'etcd 3.7 dropped it. Use --memory-mlock in its place.',
    ]);
  });

  it('keeps apart the members of one file', async () => {
    const [sick, sound] = ['zombie-members.log', 'healthy.late-3.4.log'].map(linesOf);
    const mixed = sick.flatMap((line, i) => [`a  | ${line}`, `b  | ${sound[i] ?? ''}`]);
    const { findings } = await look([
      ...mixed,
      ...sound.slice(sick.length).map((it) => `b  | ${it}`),
    ]);
    expect(findings.map((it) => it.summary))
      .to.have.length(1)
      .and.match(/etcd\.log \(a\)/);
  });

  it('keeps a crash after a rollback, and lets go of a version that has risen', async () => {
    const rolledBack = ['stale-learner-flag.no-start.log', 'healthy.late-3.5.log'].flatMap(linesOf);
    expect((await look(rolledBack)).findings[0].facts.at(-1)).to.contain('started 1 time since');
    const { past } = await look(linesOf('healthy.mended.log'));
    expect(past.map((it) => it.signature)).to.deep.equal(['cluster-version-held-back']);
  });

  it('lets an upgrade wait for a restart, but not for good', async () => {
    const lines = linesOf('cluster-version-held-back.absent.log').map((it) =>
      it
        .replace('"3.0"', '"3.4"')
        .replace('"member-initialized":false', '"member-initialized":true'),
    );
    const asking = lines.find((it) => it.includes('failed to get version'));
    expect(await found(lines)).to.be.empty;
    expect(await found([...lines, ...Array(30).fill(asking)])).to.have.length(1);
  });

  it('finds the few lines that matter in a flood, and in a crash loop', async () => {
    const flood = Array.from({ length: 20_000 }, (_, i) => `{"msg":"slow request","key":"/${i}"}`);
    const lines = linesOf('stale-learner-flag.refused.log');
    const flooded = [...lines.slice(0, 3), ...flood, ...lines.slice(3), ...flood];
    expect(await found(flooded)).to.deep.equal(['stale-learner-flag']);
    const loop = Array(1000).fill(linesOf('stale-learner-flag.no-start.log')).flat();
    expect(await found(loop)).to.deep.equal(['stale-learner-flag']);
  });

  it('raises no alarm at a healthy log that has lost its beginning, or the ends of its lines', async () => {
    const healthy = fc.constantFrom(
      ...NAMES.filter((it) => /^healthy\.(?!second|mended)/.test(it)),
    );
    const width = fc.integer({ min: 80, max: 400 });
    const property = fc.asyncProperty(healthy, fc.nat(), width, async (name, start, columns) => {
      const lines = linesOf(name);
      const cut = lines.slice(start % lines.length).map((it) => it.slice(0, columns));
      expect(await found(cut.map(COLLECTORS.journald))).to.be.empty;
    });
    await fc.assert(property, { seed: 7, numRuns: 300 });
  });

  it('reads UTF-16, as PowerShell saves a log', async () => {
    const text = `\uFEFF${linesOf('zombie-members.log').join('\r\n')}`;
    const { findings } = await inspect([save('wide.log', Buffer.from(text, 'utf16le'))]);
    expect(findings).to.have.length(1);
  });

  it('reads past a stray zero byte, and takes any line ending', async () => {
    const text = `\0${linesOf('zombie-members.log').join('\r')}`;
    expect(await found([text])).to.deep.equal(['zombie-members']);
  });

  it('says why a file is no log', async () => {
    const refusal = (content) => refusalOf(inspect([save('other', content)]));
    expect(await refusal('')).to.contain('is empty');
    expect(await refusal(gzipSync('a log'))).to.contain("no line of it is etcd's");
    expect(await refusal('GET / 200\n')).to.contain("no line of it is etcd's");
  });
});
