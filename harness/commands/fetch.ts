import type { Binary } from '../model/binary.ts';
import { ReproError } from '../model/errors.ts';
import type { Tool } from '../model/plan.ts';
import { parseVersion, whyNotAVersion } from '../model/version.ts';
import { distinctTools } from '../plan/planner.ts';
import { planJobs } from './jobs.ts';
import { loadCases, type Selection } from './load.ts';
import { createSupplier, type SupplyOptions } from './supplies.ts';

/** Fills the cache with releases, and with all that matrices need, for working offline. */
export async function fetchReleases(
  wanted: string[],
  options: SupplyOptions & Selection = {},
): Promise<Binary[]> {
  const looksLikeVersion = (word: string): boolean => /^v?\d[\d.]*(-[a-z]+\.\d+)?$/.test(word);
  const named = wanted.filter(looksLikeVersion).map((word): Tool => {
    const version = parseVersion(word);
    if (!version) throw new ReproError(whyNotAVersion(word));
    return { version, program: 'etcd' };
  });
  const cases = await loadCases(
    wanted.filter((it) => !looksLikeVersion(it)),
    options,
  );
  const tools = distinctTools([...named, ...planJobs(cases, {}).flatMap((job) => job.plan.tools)]);
  const images = Object.fromEntries(cases.flatMap((it) => Object.entries(it.images)));

  const supply = await createSupplier(options);
  const binaries: Binary[] = [];
  const failures: string[] = [];
  for (const tool of tools) {
    try {
      binaries.push(...(await supply([tool], images)).binaries);
    } catch (error) {
      if (!(error instanceof ReproError)) throw error;
      failures.push(error.message);
    }
  }
  if (failures.length > 0) throw new ReproError(failures.join('\n\n'));
  return binaries;
}
