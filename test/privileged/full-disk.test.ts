import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { useCommand } from '../support/command.ts';

describe('a full disk', () => {
  const place = useCommand();

  async function withSmallDisk(size, work) {
    const disk = join(place.folder, 'disk');
    mkdirSync(disk);
    await execa('mount', ['-t', 'tmpfs', '-o', `size=${size}`, 'tmpfs', disk]);
    return work(disk).finally(() => execa('umount', [disk]));
  }

  for (const size of ['16k', '1m', '100m']) {
    it(`of ${size} under the members is an error, and no bug of etcd's`, async () => {
      const matrix = place.save('m.yaml', 'cases: [{ path: [3.5.21, 3.6.4] }]');
      const { exitCode } = await withSmallDisk(size, (disk) =>
        place.repro([matrix, '--out', 'out'], { TMPDIR: disk }),
      );
      expect(exitCode).to.equal(2);
      expect(place.results().cases[0].summary).to.include('no space left on device');
    });
  }

  it('under the report ends the run with a message', async () => {
    const { exitCode, stderr } = await withSmallDisk('64k', (disk) =>
      place.repro(['learner-promotion', '--out', disk]),
    );
    expect(exitCode).to.equal(2);
    expect(stderr).to.match(/error: cannot write to .*: the disk is full$/);
  });
});
