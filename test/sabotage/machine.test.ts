import { join, relative } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { ROOT, useCommand } from '../support/command.ts';
import { wrappedEtcd } from '../support/sabotage.ts';

describe('etcd is not blamed', () => {
  const place = useCommand();
  const MATRIX = 'cases: [{ cluster: { tls: true }, path: [3.5.21, put] }]';

  const wrapped = (line) => wrappedEtcd(place, line);

  it('for a relative TMPDIR', async () => {
    const args = [place.save('m.yaml', MATRIX), '--out', 'out'];
    const { exitCode, stdout } = await place.repro(args, {
      TMPDIR: relative(place.folder, place.temp),
    });
    expect(exitCode, stdout).to.equal(0);
  });

  for (const limit of ['-n 48', '-f 20000']) {
    it(`for ulimit ${limit}`, async () => {
      await place.repro(['--version']);
      const command = [
        join(ROOT, 'scripts/repro.js'),
        place.save('m.yaml', MATRIX),
        '--out',
        'out',
      ];
      const options = { cwd: place.folder, reject: false, all: true };
      const { exitCode, all } = await execa(
        'bash',
        ['-c', `ulimit ${limit}; exec node "$@"`, 'bash', ...command],
        options,
      );
      expect(exitCode, all).to.equal(2);
    });

    it(`for ulimit ${limit} on the members alone`, async () => {
      const { cases } = await place.run(
        MATRIX,
        ...(await wrapped(`ulimit ${limit}; exec "$etcd" "$@"`)),
      );
      expect(cases[0].outcome, cases[0].summary).to.equal('error');
      expect(cases[0].summary).to.match(/^the machine failed m\d/);
    });
  }

  for (const line of [
    'serving peer traffic',
    'ready to serve client requests\\|serving client traffic',
  ]) {
    it(`for rewording "${line}"`, async () => {
      const reword = `exec "$etcd" "$@" 2> >(/bin/sed -u 's/${line}/up/' >&2)`;
      const { cases } = await place.run(
        'cases: [{ cluster: { size: 1 }, path: [3.5.21] }]',
        ...(await wrapped(reword)),
      );
      expect(cases[0].outcome, cases[0].summary).to.equal('error');
      expect(cases[0].summary).to.include('in words that this tool knows');
    });
  }
});
