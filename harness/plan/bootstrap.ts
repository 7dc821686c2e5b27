import type { ClusterSettings } from '../model/settings.ts';
import { type Draft, Unplannable } from './draft.ts';
import { join, launch, settle } from './moves.ts';

export function planBootstrap(draft: Draft, { size, bootstrap, members }: ClusterSettings): void {
  const nextVersion = (): string => members[draft.nextName]?.version ?? draft.version;
  const initialMembers = Array.from({ length: bootstrap === 'static' ? size : 1 }, () =>
    draft.newMember(nextVersion()),
  );
  const onTime = initialMembers.filter((it) => !members[it.member]?.late);
  if (onTime.length === 0) throw new Unplannable('at least one member must not be late');
  draft.emit({
    do: 'found',
    initialMembers: initialMembers.map((it) => it.member),
    launches: onTime.map((it) => launch(draft, it)),
  });
  while (draft.members.length < size) {
    join(draft, { version: nextVersion(), learner: bootstrap === 'learners' });
  }
  settle(draft, 'birth');
}
