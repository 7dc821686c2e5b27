import { expect } from 'chai';
import { processesIn, useCommand } from '../support/command.ts';
import { soon } from '../support/soon.ts';

describe('Ctrl-C', () => {
  const place = useCommand();

  for (const command of [
    'rehearse 3.5.24 3.6.4',
    'bisect learner-promotion-in-place --case fixed --vary 3.5.20 --between 3.5.19 3.5.21',
    'explore 3.5.24 3.6.4',
  ]) {
    it(`ends with a report, and leaves nothing of: ${command}`, async () => {
      const child = place.repro([...command.split(' '), '--out', 'out']);
      await soon(async () => expect(await processesIn(place.temp)).not.to.be.empty);
      child.kill('SIGINT');
      const { exitCode, stderr } = await child;
      expect(exitCode, stderr).to.equal(130);
      expect(stderr).not.to.match(/^\s+at /m);
      expect(place.results().interrupted).to.be.true;
      expect(place.read('out/index.html')).to.include('interrupted');
    });
  }
});
