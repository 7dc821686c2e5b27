// The latent damage that a run left, which a later hop may bring to light.
import { type CaseRecord, eventsOf, lastAttempt } from '../model/record.ts';
import type { Verdict } from '../model/verdict.ts';
import { unique } from '../util/lists.ts';

export interface Damage {
  /** It is equal when two runs leave as much of one bug's damage on the same versions. */
  key: string;
  bug: string;
  /** How many members and entries have it. */
  extent: number;
  /** The step at which it was seen. */
  step: number;
}

export function damageIn(record: CaseRecord, { timeline }: Verdict): Damage[] {
  const observations = eventsOf(lastAttempt(record), 'observation');
  return timeline
    .filter((it) => it.kind === 'latent')
    .map(({ bug, members, wrongEntries = [], step }) => {
      const { roster = [] } = observations.find((it) => it.step === step) ?? {};
      const versions = unique(roster.map((it) => it.version)).sort();
      const extent = Math.max(1, members.length + wrongEntries.length);
      return { key: `${bug.id} ${extent} ${versions.join()}`, bug: bug.id, extent, step };
    });
}
