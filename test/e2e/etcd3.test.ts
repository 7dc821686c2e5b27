import { statSync } from 'node:fs';
import { expect } from 'chai';
import { eventsOf, lastTry, runCase } from '../../harness/index.ts';
import { useCommand } from '../support/command.ts';
import { useKeptClusters } from '../support/kept-cluster.ts';

describe("the calls that go through etcd3's private parts, with authentication on", () => {
  const place = useCommand();
  const keep = useKeptClusters();
  const definition = { cluster: { size: 1 }, path: ['3.6.4', 'enable-auth', 'put', 'backup'] };

  it('gets a KV hash', async () => {
    const { load } = await runCase(definition, { out: `${place.folder}/out` });
    const [{ hash }] = eventsOf(lastTry(await load()), 'observation').at(-1).views;
    expect(hash.value).to.be.above(0);
  });

  it('saves a backup, with its SHA-256 at the end', async () => {
    const { backups } = await keep(definition);
    expect(statSync(backups[0]).size % 512).to.equal(32);
  });
});
