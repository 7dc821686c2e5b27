import { mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { expect } from 'chai';
import { type CaseDefinition, eventsOf, lastTry, runCase } from '../../harness/index.ts';

/** Call in a `describe`. Gives a function that runs a case on real etcd and keeps what it leaves. */
export function useKeptClusters() {
  const folders: string[] = [];
  after(() => folders.forEach((it) => rmSync(it, { recursive: true, force: true })));

  return async (definition: CaseDefinition) => {
    const out = mkdtempSync(join(tmpdir(), 'etcd-repro-test-'));
    folders.push(out);
    const {
      result,
      load,
      kept: sites,
    } = await runCase({ name: 'kept', ...definition }, { out, keep: true });
    const record = await load();
    // Moved, since a site in the temporary folder counts as left behind.
    const moved = sites.map((it) => join(out, basename(it)));
    sites.forEach((it, index) => renameSync(it, moved[index]));
    expect(result.asExpected, result.summary).to.be.true;

    const site = moved.at(-1);
    const attempt = lastTry(record);
    const { roster } = eventsOf(attempt, 'observation').at(-1);
    const save = (name: string, lines: string[]) => {
      writeFileSync(join(out, name), lines.join('\n'));
      return join(out, name);
    };
    const backup = (name: string) => name.startsWith('backup-');
    return {
      backups: readdirSync(site)
        .filter(backup)
        .map((it) => join(site, it)),
      dataDirs: roster.map((it) => join(site, it.member)),
      logs: Object.entries(attempt.logs).map(([member, lines]) => save(`${member}.log`, lines)),
      /** The members that the harness started, in the form of `etcdctl member list`. */
      members: save(
        'members',
        roster.map((it) => `${it.id}, started, ${it.member}, , , ${it.learner}`),
      ),
    };
  };
}
