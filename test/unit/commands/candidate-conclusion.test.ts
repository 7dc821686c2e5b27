import { expect } from 'chai';
import { conclude } from '../../../harness/commands/candidate/conclusion.ts';
import { NOTHING_MEASURED } from '../../../harness/commands/compare/measure.ts';
import { brokenRun, caseRun, withHeader } from '../../support/reported-runs.ts';

describe("a gate's conclusion", () => {
  const candidate = {
    build: { name: 'the candidate (3.5.21)' },
    version: '3.5.21',
    latest: '3.5.37',
    base: '3.5.21',
  };
  const [affected, healthy] = ['affected', 'fixed'].map((it) =>
    caseRun(`zombie-members/${it}`, withHeader({ expect: 'healthy' })),
  );
  const trial = (run, control) => ({
    job: { placement: { written: { expect: { reproduces: ['zombie-members'] } } } },
    runs: [run],
    control: control && [control.verdict],
  });
  const concluded = (...trials) =>
    conclude({ candidate, measurements: [], withoutPlace: 0 }, trials, NOTHING_MEASURED, []);

  it("calls a bug fixed if the build's own release has it, and the build does not", () => {
    expect(concluded(trial(healthy, affected)).headline).to.include('Fixed: zombie-members.');
  });

  for (const [why, trials] of Object.entries({
    'its release does not have it either': [trial(healthy, healthy)],
    'its release was not run': [trial(healthy, undefined)],
    'another case of the bug breaks': [
      trial(healthy, affected),
      trial(brokenRun('x', 1), affected),
    ],
  }))
    it(`does not call it fixed if ${why}`, () =>
      expect(concluded(...trials).candidate.bugs.map((it) => it.status)).not.to.include('fixed'));

  for (const [name, latest, words] of [
    ['zombie-members/affected', '3.5.37', 'Back: zombie-members.'],
    ['confstate-after-snapshot/affected', '3.6.18', 'Still there: snapshot-keeps-old-confstate.'],
    ['keys-only-lease/affected', '3.6.18', 'New: keys-only-drops-lease.'],
  ])
    it(`says "${words}" if a case that is healthy with ${latest} shows that bug`, () => {
      const job = { placement: { written: { expect: 'healthy' } } };
      const runs = [caseRun(name, withHeader({ expect: 'healthy' }))];
      const plan = { candidate: { ...candidate, latest }, measurements: [], withoutPlace: 0 };
      const { status, headline } = conclude(plan, [{ job, runs }], NOTHING_MEASURED, []);
      expect(status).to.equal('fail');
      expect(headline).to.include(words);
    });

  it('counts no past bug as exercised whose case breaks on the release too', () => {
    const exercisedBy = (run) => {
      const scenario = { name: 'zombie-members', cluster: {} };
      const job = { ...trial(run).job, scenario };
      const scope = { unfitBugs: [], unfixedBugs: [], leftOut: [] };
      const plan = { candidate, scope, measurements: [], withoutPlace: 0 };
      return JSON.stringify(conclude(plan, [{ job, runs: [run] }], NOTHING_MEASURED, []).sections);
    };
    const broken = brokenRun('x', 1);
    const alike = { ...broken, result: { ...broken.result, asExpected: true } };
    expect(exercisedBy(healthy)).to.include('It ran the procedures of 1 past bug');
    expect(exercisedBy(alike)).not.to.include('It ran the procedures');
  });

  it('gives no answer if a case fails, and the release gave nothing to compare with', () => {
    expect(concluded({ ...trial(affected, undefined), lacksControl: true }).status).to.equal(
      'error',
    );
    expect(concluded(trial(affected, undefined)).status).to.equal('fail');
  });
});
