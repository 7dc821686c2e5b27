import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { execa } from 'execa';
import fc from 'fast-check';
import { judge } from '../../../harness/checks/judge.ts';
import { exportCase, scriptFor } from '../../../harness/commands/export/export.ts';
import { pinCase } from '../../../harness/commands/latest.ts';
import { casesOf, readCases } from '../../../harness/commands/load.ts';
import { bugsExpected } from '../../../harness/model/settings.ts';
import { planJobs } from '../../../harness/runner/jobs.ts';
import { functionsCalledBy } from '../../../harness/shell/functions.ts';
import { isSeenByScript } from '../../../harness/shell/unseen.ts';
import { command } from '../../../harness/shell/words.ts';
import { ROOT } from '../../support/command.ts';
import { realRecord, realRecordNames } from '../../support/records.ts';
import { useSavedFiles } from '../../support/saved-files.ts';

const LIBRARY = readFileSync(`${ROOT}libexec/script-functions.sh`, 'utf8');

const scriptOf = (path: unknown[], more = {}) =>
  scriptFor(planJobs(casesOf({ cases: [{ name: 'c', path, ...more }] }, 'm.yaml'), {})[0]);

const stepsIn = ({ text }) => /^steps\(\) \{\n(.*?)^\}/ms.exec(text)[1];

const bash = (input: string) => execa('bash', ['-c', input], { stripFinalNewline: false });

describe('the scripts of the bundled cases', () => {
  const save = useSavedFiles();
  let all, exported;
  before(async () => {
    const cases = (await readCases([`${ROOT}matrices`])).map((it) => pinCase(it));
    all = planJobs(cases, {}).map((job) => ({ ...job, ...scriptFor(job) }));
    exported = all.filter((it) => it.text);
  });

  it('exist for three cases in four', () => {
    expect(exported.length / all.length).to.be.at.least(0.75);
  });

  it('are valid bash', async () => {
    await execa('bash', ['-n', save('all.sh', exported.map((it) => it.text).join(''))]);
  });

  it('have a comment for each step, and none of the shortcuts', () => {
    for (const it of exported) {
      const numbers = it.plan.phases.flatMap(({ steps }) => steps.map(({ number }) => `${number}`));
      expect(stepsIn(it).match(/(?<=^ {2}# )\d+/gm)).to.deep.equal(numbers);
      expect(it.text).not.to.match(/heartbeat-interval|election-timeout|reconfig-check=false/);
    }
  });

  it('have every function that they name, and no other', () => {
    const names = LIBRARY.match(/^\w+_\w+(?=\(\))/gm);
    for (const { text } of exported)
      for (const name of names) {
        const uses = text.replace(/^\s*#.*/gm, '').match(new RegExp(`\\b${name}\\b`, 'g')) ?? [];
        const isDefined = text.includes(`\n${name}() {`);
        expect(uses.length > (isDefined ? 1 : 0), name).to.equal(isDefined);
      }
  });

  it('check for a failure that the real run of their case had', () => {
    // A script's check of the cluster version sees these two, which violate no invariant.
    const ofVersions = ['cluster-version-held-back', 'stale-cluster-version-metric'];
    const recorded = realRecordNames();
    const missed = exported.flatMap(({ scenario: { matrix, name, expect: expected } }) => {
      const title = `${matrix.name}/${name}`;
      if (bugsExpected(expected).every((it) => ofVersions.includes(it))) return [];
      if (!recorded.includes(title)) return [];
      const failures = judge(realRecord(title)).findings.flatMap((it) => it.explains);
      return failures.some(isSeenByScript) ? [] : title;
    });
    expect(missed).to.deep.equal([]);
  });
});

describe('export', () => {
  const save = useSavedFiles();
  const refusalOf = (...args: Parameters<typeof exportCase>) =>
    exportCase(...args).catch((error) => error.message);

  it('refuses a step that a script cannot take, by its name, file and line', async () => {
    const file = save('m.yaml', 'cases:\n  - name: c\n    path: [3.5.21, { isolate: m3 }, heal]\n');
    expect(await refusalOf(file)).to.match(/m\.yaml:2: .*`isolate`.*step 3/);
  });

  it('refuses a case whose damage no script can see', async () => {
    expect(await refusalOf('zombie-members', { case: 'hidden' })).to.include('`latent`');
  });

  it('names the cases, if it is not told which', async () => {
    expect(await refusalOf('two-cluster-versions')).to.include('affected, fixed, control-');
  });
});

describe('text in a script', () => {
  it('reaches a command as it was written', async () => {
    const unit = fc.constantFrom(...'\'"`$\\!#*?~{}()[];&|<> \n\r\t\x1b\u202eé語😀a-=');
    const words = fc.sample(fc.string({ unit }), { seed: 1, numRuns: 300 });
    const { stdout } = await bash(command('printf', '%s\\0', ...words));
    expect(stdout.split('\0').slice(0, -1)).to.deep.equal(words);
  });

  it('keeps a null byte that is repeated', () => {
    const body = { key: 'a', value: { repeat: '\0', times: 3 } };
    expect(stepsIn(scriptOf(['3.5.21', { call: { rpc: 'Put', body } }]))).to.include('"AAAA"');
  });

  it('is never run, wherever the matrix has it', async () => {
    const text = "a\necho RAN\n$(echo RAN >&2) `echo RAN >&2` '; echo RAN; ' \"";
    const script = scriptOf(
      [
        '3.5.21',
        { 'await-log': text },
        { v2: { path: '/$(id)', method: 'PUT', body: text }, refused: text },
        { call: { rpc: 'Put', body: { key: text, value: { repeat: text, times: 2 } } } },
        { call: { rpc: 'RoleAdd', body: { name: text } } },
      ],
      { description: text, cluster: { size: 1, flags: { cors: text } } },
    );
    const stubs = LIBRARY.match(/^\w+(?=\(\))/gm).map((it) => `${it}() { :; }`);
    const [head] = script.text.split(/^steps/m);
    const { stdout, stderr } = await bash([head, ...stubs, stepsIn(script)].join('\n'));
    expect(stdout + stderr).to.equal('');
  });
});

describe('a script that begins again', () => {
  const save = useSavedFiles();
  const { text } = scriptOf(['3.5.21', { kill: 'm1' }, { start: 'm1' }]) as { text: string };
  const lastLines = stepsIn({ text }).trimEnd().split('\n\n').at(-1);
  const withSteps = (steps: string) =>
    text
      .replace(stepsIn({ text }), () => `${steps}\n${lastLines}\n`)
      .replace(/^(need|choose_etcdctl) .*/gm, '')
      .replace(/^set_up$/m, 'cd .');

  it('passes only after three whole tries', async () => {
    const script = withSteps('((TRY >= 3)) || try_again Unlucky; echo whole');
    const { stdout } = await execa('bash', [save('a.sh', script), '.']);
    expect(stdout.match(/^whole$/gm)).to.have.length(3);
  });

  it('has no result if it came through a pipe, which cannot be read again', async () => {
    const piped = ['-c', 'bash <(cat "$0") .', save('b.sh', withSteps(':'))];
    expect((await execa('bash', piped, { reject: false })).exitCode).to.equal(2);
  });

  it('has no result if PATIENCE is not a number', async () => {
    const options = { env: { PATIENCE: '2m' }, reject: false };
    expect((await execa('bash', [save('c.sh', withSteps(':')), '.'], options)).exitCode).to.equal(
      2,
    );
  });
});

describe('`returns` in a script', () => {
  const REPLY =
    '{"header":{"revision":"3"}, "kvs":[{"key":"YQ==","lease":"7"},{"key":"Yg==","value":"eHh4"}],"count":"2"} (HTTP 200)';
  const verdictOn = async (returns: object) => {
    const script = scriptOf(['3.5.21', { call: { rpc: 'Range', body: { key: 'a' }, returns } }]);
    const checks = stepsIn(script)
      .match(/^ {2}returns .*/gm)
      .join('\n');
    const functions = functionsCalledBy(checks, LIBRARY);
    functions.set('fail', 'fail() { echo "$1"; exit; }');
    const lines = [...functions.values(), `reply=${command(REPLY)}`, checks, 'echo met'];
    return (await bash(lines.join('\n'))).stdout.trim();
  };

  it('is met by a part of the reply, and a zero by a field that is left out', async () => {
    const kvs = [{ lease: 7 }, { key: 'b', lease: 0, value: { repeat: 'x', times: 3 } }];
    expect(await verdictOn({ kvs, count: 2, more: false })).to.equal('met');
  });

  for (const [returns, words] of [
    [{ kvs: [{}, { lease: 7 }] }, 'has nothing for kvs.1.lease, where "7"'],
    [{ kvs: [{}] }, 'for kvs.1, where nothing'],
    [{ kvs: [{}, {}, {}] }, 'has nothing for kvs.2'],
    [{ header: { revision: 0 } }, 'has "3" for header.revision'],
  ] as const)
    it(`is not met if the reply ${words}`, async () => {
      expect(await verdictOn(returns)).to.include(words);
    });
});

describe('a script', () => {
  it('does not pass a case that expects a failure which it may not see', () => {
    const { text } = scriptOf(['3.5.21', 'put'], { expect: { broken: 'the KV hash at' } });
    expect(text)
      .to.match(/\ngive_up .*the KV hash at.*\n$/)
      .and.not.include('PASSED:');
  });

  it('logs in after a restore as the backup has it', () => {
    const change = {
      call: { rpc: 'UserChangePassword', body: { name: 'root', password: 'other' } },
    };
    for (const step of [change, { call: 'AuthDisable' }]) {
      const path = ['3.5.21', 'enable-auth', 'backup', step, { restore: { size: 1 } }, 'put'];
      expect(
        stepsIn(scriptOf(path))
          .match(/login=\S+/g)
          .at(-1),
      ).to.equal('login=root:secret');
    }
  });
});
