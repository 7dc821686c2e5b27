import type { Case } from '../../model/case.ts';
import type { Selection } from '../../runner/options.ts';
import { ReproError } from '../../util/errors.ts';
import { unknown } from '../../util/wording.ts';
import type { MeasurementName } from './measure.ts';

interface Parts<Item> {
  cases: Item[];
  measurements: MeasurementName[];
  /** The names of the cases and measurements that the selection leaves out. */
  leftOut: string[];
}

/** `--case` and `--shard` choose among the measurements as they do among the cases. */
export function selectParts<Item>(
  measurements: MeasurementName[],
  all: Item[],
  caseOf: (item: Item) => Case,
  { cases: names = [], shard }: Selection,
): Parts<Item> {
  const valid = [...measurements, ...all.map((it) => caseOf(it).name)];
  const misspelt = names.find((it) => !valid.includes(it));
  if (misspelt !== undefined) throw new ReproError(unknown('case', misspelt, valid));
  const chosen = valid
    .filter((it) => names.length === 0 || names.includes(it))
    .filter((_, index) => !shard || index % shard.total === shard.index - 1);
  return {
    cases: all.filter((it) => chosen.includes(caseOf(it).name)),
    measurements: measurements.filter((it) => chosen.includes(it)),
    leftOut: valid.filter((it) => !chosen.includes(it)),
  };
}
