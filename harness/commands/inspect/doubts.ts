import { and } from '../../util/wording.ts';
import type { Doubt, InspectedMember } from './inspection.ts';
import type { ListedMember } from './member-list.ts';
import { sharesMembers, standing, type StoreWithHistory } from './witnesses.ts';

const BRING =
  'the output of `etcdctl member list` from the time of the backup, with --members, ' +
  "or a member's whole data directory";

/** What the witnesses left open, or disagree on. */
export function doubtsAbout(
  { file, store }: StoreWithHistory,
  members: InspectedMember[],
  list: ListedMember[] | undefined,
): Doubt[] {
  const doubts: Doubt[] = [];
  const doubt = (about: { id: string }[], words: (ids: string) => string) => {
    const text = words(and(about.map((it) => it.id)));
    if (about.length > 0) doubts.push({ file, text, bring: BRING });
  };

  const unsettled = members.filter((it) => !it.truly);
  doubt(
    unsettled.filter((it) => it.learner),
    (ids) => `A learner flag may be true or stale, and nothing here tells which: ${ids}.`,
  );
  // A cluster's only record cannot be a zombie's.
  if (members.length > 1) {
    const unlisted = unsettled.filter(({ id }) => !list?.some((it) => it.id === id));
    doubt(unlisted, (ids) => `Nothing here tells a member from a zombie: ${ids}.`);
  }

  if (list && !sharesMembers(store, list)) {
    doubt(list, () => 'The member list is of another cluster, and was not used.');
  } else if (list) {
    const disagrees = ({ id, truly }: InspectedMember): boolean => {
      const entry = list.find((it) => it.id === id);
      if (entry && entry.learner === undefined) return truly === 'none';
      return truly !== standing(entry && { learner: entry.learner === true });
    };
    doubt(
      members.filter(disagrees),
      (ids) =>
        `The member list disagrees with the backup's own evidence about ${ids}, and was ` +
        'overruled: it is of another time, or comes from a member that has the damage.',
    );
  }
  return doubts;
}
