// What runs have in their temporary folder.
import { readdirSync } from 'node:fs';
import { execa } from 'execa';

export async function hasEtcd(temp: string): Promise<boolean> {
  const { stdout } = await execa('ps', ['-A', '-ww', '-o', 'command=']);
  return stdout.includes(`--data-dir=${temp}/`);
}

function hasDataDir(temp: string): boolean {
  return readdirSync(temp).some((it) => it.startsWith('etcd-repro-site'));
}

/** A complaint for each kind of thing that is there. */
export async function leftoversIn(temp: string): Promise<string[]> {
  return [
    ...((await hasEtcd(temp)) ? ['an etcd was left running'] : []),
    ...(hasDataDir(temp) ? ['a data folder was left'] : []),
  ];
}
