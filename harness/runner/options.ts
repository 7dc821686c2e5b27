import * as z from 'zod';
import { Timing } from '../model/settings.ts';
import { parseVersion } from '../model/version.ts';
import { ReproError } from '../util/errors.ts';

const positive = z.int().positive();

const Options = z
  .object({
    out: z.string().min(1),
    repeat: positive,
    jobs: positive,
    seed: z.int(),
    timing: Timing,
    runtime: z.enum(['process', 'container']),
    shard: z.object({ index: positive, total: positive }).refine((it) => it.index <= it.total),
    binaries: z.record(
      z.string().refine((it) => parseVersion(it) === it),
      z.string(),
    ),
    budgetSeconds: z.number().positive(),
  })
  .partial();

/** The command line has parsed its own, but the library may be called from plain JavaScript. */
export function ensureValidOptions(options: object): void {
  const [issue] = Options.safeParse(options).error?.issues ?? [];
  if (issue)
    throw new ReproError(`the option ${issue.path.join('.')} is not valid: ${issue.message}`);
}
