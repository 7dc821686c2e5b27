import { gunzipSync } from 'node:zlib';
import { expect } from 'chai';
import { lastTry } from '../../../../harness/model/record.ts';
import { packLogs } from '../../../../harness/report/html/case/pack-logs.ts';
import { readLogLine } from '../../../../harness/report/html/client/log-line.ts';
import { renderHtml } from '../../../../harness/report/html/page.tsx';
import { caseRun, runOf } from '../../../support/reported-runs.ts';

const unpack = (packed) => JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString());
const partsIn = (page) => unpack(/data-parts="[^"]*">([^<]*)/.exec(page)[1]);
const headOf = async (run) => partsIn(await renderHtml(runOf(run))).html.head;

describe('the page', () => {
  it('renders with no case, and with no try', async () => {
    expect(await renderHtml(runOf())).to.include('No case was run');
    const untried = caseRun('learner-promotion/fixed', (record) => (record.tries = []));
    expect(partsIn(await renderHtml(runOf(untried))).html.timeline).to.include(
      'No member was started',
    );
  });

  it('renders every beginning of a record, as an interrupted run leaves it', async () => {
    const name = 'learner-promotion-in-place/affected';
    const { length } = lastTry(await caseRun(name).load()).events;
    for (let kept = 0; kept < length; kept++) {
      const cut = caseRun(name, (record) => (lastTry(record).events.length = kept));
      const page = await renderHtml({ cases: [cut], interrupted: true });
      expect(page).to.include('The run was interrupted');
      expect(JSON.stringify(partsIn(page))).not.to.match(/NaN|Infinity|undefined/);
    }
  });

  it('says why each earlier try was redone', async () => {
    const ending = (how, reason?) => ({
      logs: {},
      events: [{ type: 'try-ended', at: 1, step: 6, how, reason }],
    });
    const run = caseRun('learner-promotion/fixed', ({ tries }) =>
      tries.unshift(ending('spoiled', 'a port was taken'), ending('finished')),
    );
    expect(await headOf(run))
      .to.include('Try 1 was redone after step 6: a port was taken')
      .and.include('Try 2 was redone after step 6: a required trigger did not happen');
  });

  it('tells what background traffic went through', async () => {
    const traffic = {
      acknowledged: 90,
      longestOutageMs: 1250,
      watchMissed: 0,
      leaseSurvived: false,
    };
    const run = caseRun('learner-promotion/fixed', (record) =>
      lastTry(record).events.push({ type: 'traffic', at: 1, step: 38, ...traffic }),
    );
    expect(await headOf(run)).to.match(/90 writes acknowledged.*1\.3 s.*lease was lost/);
  });

  it("tells the user's own build from a rebuild", async () => {
    const run = caseRun('learner-promotion/fixed', ({ header }) =>
      Object.assign(header.binaries[1], { source: 'binary', gitSha: 'c0ffee1', caveat: undefined }),
    );
    const page = await renderHtml(runOf(run));
    expect(page).to.include('own build').and.include("not upstream's bytes: 3.5.19 and 3.6.4");
    expect(partsIn(page).html.setup)
      .to.include('Git SHA c0ffee1')
      .and.include(run.header.binaries[1].sha256);
  });
});

describe('the logs in the page', () => {
  const run = caseRun('learner-promotion/affected');

  async function packed(budget) {
    const attempt = lastTry(await run.load());
    const text = await packLogs(attempt, run.verdict, budget);
    const kept = Object.fromEntries(unpack(text).map((it) => [it.member, it.lines]));
    return { size: text.length, kept, whole: attempt.logs };
  }

  it('are whole when they fit', async () => {
    const { kept, whole } = await packed(1e6);
    expect(kept).to.deep.equal(whole);
  });

  it('are trimmed to their budget, and keep the evidence at its line number', async () => {
    const { size, kept } = await packed(10_000);
    const [{ member, number, text }] = run.verdict.findings[0].logs;
    expect(size).to.be.at.most(10_000);
    expect(kept[member][number - 1]).to.equal(text);
    expect(kept[member]).to.include(null);
  });

  it('are dropped when nothing fits', async () => {
    expect(
      Object.values((await packed(-1)).kept)
        .flat()
        .filter(Boolean),
    ).to.be.empty;
  });

  it('are split for display, be they JSON, text or neither', () => {
    const json = readLogLine(run.verdict.findings[0].logs[0].text);
    expect(json).to.include({
      level: 'error',
      message: 'Validation on configuration change failed',
    });
    expect(json.fields).to.include('error="membership: too many learner members in cluster"');
    const [text] = caseRun('two-peer-urls/affected-fresh').verdict.findings[0].logs;
    expect(readLogLine(text.text).message).to.match(/^raft: \w+ became candidate/);
    expect(readLogLine('panic: cut {"')).to.include({ level: 'error', message: 'panic: cut {"' });
  });
});
