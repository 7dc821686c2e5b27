import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect } from 'chai';
import { Processes } from '../../../harness/runtime/processes.ts';
import { useSavedFiles } from '../../support/saved-files.ts';
import { soon } from '../../support/soon.ts';

/** A script around a program, whose threads keep writing numbers into the file `count`. */
const SCRIPT = '"$0" -e "$1"; exit';
const COUNTER = `
  const file = require('fs').openSync('count', 'r+');
  const count = 'for (let n = 0; ; n++) require("fs").writeSync(' + file + ', String(n), 0)';
  for (let i = 0; i < 2; i++) new (require('worker_threads').Worker)(count, { eval: true });
`;

describe('a child process', () => {
  const save = useSavedFiles();
  let processes, child, count;
  beforeEach(async () => {
    const file = save('count', '');
    count = () => readFileSync(file, 'utf8');
    processes = new Processes();
    const options = { cwd: dirname(file), env: {}, onOutput: () => undefined };
    child = await processes.spawn(['/bin/sh', '-c', SCRIPT, process.execPath, COUNTER], options);
  });
  afterEach(() => processes.close());

  it('does nothing more, in any thread, once it is paused', async () => {
    for (let round = 0; round < 50; round++) {
      const before = count();
      await soon(() => expect(count()).to.not.equal(before));
      await child.signal('SIGSTOP');
      expect(new Set(Array.from({ length: 200 }, count)).size).to.equal(1);
      await child.signal('SIGCONT');
    }
  });

  it('goes on if it is resumed before its pause has taken effect', async () => {
    await Promise.all([child.signal('SIGSTOP'), child.signal('SIGCONT')]);
    await soon(() => expect(count()).to.not.equal(''));
  });
});
