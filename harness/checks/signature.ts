import type { Bug } from '../model/bug.ts';
import type { Evidence, LogLine, StoreEvidence } from '../model/evidence.ts';
import type { MemberId, MemberName } from '../model/member.ts';
import type { Match } from '../model/verdict.ts';

/** Each matcher looks only at what was observed: never at a case's name or its `expect`. */
export interface Signature {
  bug: Bug;
  inRun(evidence: Evidence): Match | undefined;
  /** In one start of one member's log, with nothing else to go by, as `inspect` has it. */
  inLog?(logs: LogLine[]): Match | undefined;
  inStore?(evidence: StoreEvidence): Match | undefined;
}

/** Links to etcd's repository, such as `pull/21667`. */
export function upstream(...paths: string[]): string[] {
  return paths.map((it) => `https://github.com/etcd-io/etcd/${it}`);
}

type Support = Partial<Pick<Match, 'facts' | 'logs' | 'explains'>>;

export function symptom(summary: string, members: MemberName[], support?: Support): Match {
  return { kind: 'symptom', summary, members, facts: [], logs: [], explains: [], ...support };
}

export function latent(...match: Parameters<typeof symptom>): Match {
  return { ...symptom(...match), kind: 'latent' };
}

const LINES_A_MEMBER = 2;

/** The first few lines of each member's log that match. */
export function linesWith(
  { logs }: Pick<Evidence, 'logs'>,
  matches: (text: string) => boolean,
): LogLine[] {
  const counts = new Map<string, number>();
  return logs.filter(({ member, text }) => {
    const count = counts.get(member) ?? 0;
    if (count === LINES_A_MEMBER || !matches(text)) return false;
    counts.set(member, count + 1);
    return true;
  });
}

/** What to call a member for a reader: our name for it, its own, or else its id. */
export function nameOf(
  { roster, views }: Pick<Evidence, 'roster' | 'views'>,
  id: MemberId,
): string {
  const entries = views.flatMap((view) => [...(view.members ?? []), ...(view.store ?? [])]);
  return (
    roster.find((it) => it.id === id)?.member ??
    entries.find((it) => it.id === id && it.name)?.name ??
    id
  );
}
