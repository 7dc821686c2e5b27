import { once } from 'node:events';
import { chmodSync, truncateSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect } from 'chai';
import { quote } from 'shlex';
import { fetchReleases } from '../../harness/index.ts';
import { idToDecimal } from '../../harness/model/member.ts';
import { processesIn } from '../support/command.ts';
import { behindItsBack, dbOf, expectCaught, patch, useSabotage } from '../support/sabotage.ts';
import { useSavedFiles } from '../support/saved-files.ts';

describe('damage to the members of a real cluster', () => {
  const run = useSabotage();
  const save = useSavedFiles();
  const lastId = ({ members }) => ({ ID: idToDecimal(members.at(-1).id) });
  const unstarted = { add: { start: false } };

  it('is caught when a member is added that nobody started', async () => {
    // It is told of a port of the cluster's own, on which no peer answers.
    const add = (step) =>
      behindItsBack(step, ({ cluster }) =>
        cluster.memberAdd({ peerURLs: [step.endpoints[0]], isLearner: true }),
      );
    expectCaught(
      await run({ path: ['3.6.4', 'put'] }, { put: add }),
      'no-strangers',
      'store-matches',
    );
  });

  it('is caught when a member is missing', async () => {
    const remove = (step) =>
      behindItsBack(step, ({ cluster }) => cluster.memberRemove(lastId(step)));
    expectCaught(
      await run({ path: ['3.6.4', unstarted, 'put'] }, { put: remove }),
      'nobody-missing',
    );
  });

  it('is caught when a learner is listed as a voter', async () => {
    const path = ['3.6.4', unstarted, 'snapshot', { restart: 'm1' }];
    const clear = ({ members }) => patch(members[0], '"isLearner":true', '"isLearnex":true');
    expectCaught(await run({ path }, { stop: clear }), 'learners-are-learners');
  });

  it('is caught when a voter that was never promoted is listed as a learner', async () => {
    const flag = (record) => '"name":"m3","isLearner":true'.padEnd(record.length);
    const mark = ({ members }) => patch(members[0], /"name":"m3","clientURLs":\[[^\]]*\]/g, flag);
    expectCaught(
      await run({ path: ['3.7.5', 'snapshot', { restart: 'm1' }] }, { stop: mark }),
      'voters-are-voters',
    );
  });

  it('is caught when members list other peer URLs', async () => {
    const path = ['3.6.4', unstarted, 'snapshot', { restart: 'm2' }];
    // The same address in capitals, so that nothing else is dialled.
    const upper = ({ members }) => patch(members[1], /http(?=:[^"]*"\],"isLearner")/g, 'HTTP');
    expectCaught(await run({ path }, { stop: upper }), 'same-peer-urls');
  });

  it('is caught when a member runs another version than it was given', async () => {
    const [{ path: old }] = await fetchReleases(['3.5.21']);
    const script = `#!/bin/sh\n[ "$1" = --version ] && echo 'etcd Version: 3.6.4' || exec ${quote(old)} "$@"\n`;
    const binaries = { '3.6.4': save('etcd', script) };
    chmodSync(binaries['3.6.4'], 0o755);
    const path = ['3.5.21', { restart: { member: 'm1', version: '3.6.4' } }];
    expectCaught(await run({ path }, {}, { binaries }), 'versions');
  });

  it("is caught, and is no error of the harness's, when a running member's database is corrupt", async () => {
    const corrupt = ({ members }) => patch(members[0], '"peerURLs"', '"peerURLs!');
    const caught = await run({ path: ['3.5.21', 'status'] }, { status: corrupt });
    expectCaught(caught, 'answers');
    expect(caught.result.summary).to.include('its db file is damaged');
  });

  it('is caught when a member crashes as it stops', async () => {
    const truncate = ({ members }) => truncateSync(dbOf(members[0]));
    const path = ['3.5.21', 'check', { stop: 'm1' }, { remove: 'm1' }];
    let checkpoints = 0;
    const caught = await run({ path }, { settle: (step) => ++checkpoints === 2 && truncate(step) });
    expectCaught(caught, 'stops-cleanly');
  });

  it('is caught when a member hangs as it stops', async () => {
    const freeze = async ({ members }) =>
      process.kill((await processesIn(members[0].dataDir))[0], 'SIGSTOP');
    const caught = await run({ path: ['3.5.21', 'status', { stop: 'm1' }] }, { status: freeze });
    expectCaught(caught, 'stop');
  });

  it('is not retried away when a port is taken afterwards', async () => {
    const squatter = createServer();
    const path = ['3.5.21', 'put', { restart: 'm1' }, 'check', { restart: 'm2' }];
    const caught = await run(
      { path },
      {
        'stop m1': ({ members }) => patch(members[0], 'keys/000001', 'keys/00000x'),
        'stop m2': ({ members }) =>
          once(
            squatter.listen(Number(new URL(members[1].endpoint).port), '127.0.0.1'),
            'listening',
          ),
      },
    ).finally(() => squatter.close());
    expectCaught(caught, 'writes-kept');
    const { tries } = await caught.load();
    expect(tries.map((it) => it.events.at(-1).how)).to.deep.equal(['spoiled']);
  });
});
