import { copyFile, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { PROGRAMS } from '../../model/binary.ts';
import { CONDA_CAVEAT, installFromCondaForge } from '../conda-forge.ts';
import type { FetchContext, Source } from '../source.ts';

/** conda-forge's own build, which is the easiest way to most releases from 3.1 to 3.4. */
export function condaSource(context: FetchContext): Source {
  return async ({ version, into, scratch, say }) => {
    if (version.includes('-')) throw new Error('conda-forge has no pre-releases');
    say('installing from conda-forge');
    const bin = await installFromCondaForge(`etcd==${version}`, scratch, context);
    const installed = await readdir(bin);
    for (const program of PROGRAMS.filter((it) => installed.includes(it))) {
      await copyFile(join(bin, program), join(into, program));
    }
    return { caveat: CONDA_CAVEAT };
  };
}
