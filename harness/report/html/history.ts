import type { MemberId, MemberName } from '../../model/member.ts';
import type { Observation } from '../../model/observation.ts';
import { type Attempt, type CaseRecord, eventsOf, lastAttempt } from '../../model/record.ts';
import type { CaseRun } from '../../model/results.ts';
import { commonest, unique } from '../../util/lists.ts';
import type { Palette } from './palette.ts';

/** The attempt that counts, indexed for drawing. */
export interface History {
  attempt: Attempt;
  /** The last step that began, or 0. */
  reached: number;
  /** Each step's fullest observation: its last checkpoint, or else its last. */
  observations: Map<number, Observation>;
  /** Every member that ever was, in joining order. */
  members: MemberName[];
  /** The harness's name for an id, if it ever had one. */
  nameOf: (id: MemberId) => MemberName | undefined;
}

export function historyOf(record: CaseRecord): History {
  const attempt = lastAttempt(record);
  const all = eventsOf(attempt, 'observation');
  const observations = new Map<number, Observation>();
  for (const it of all) {
    if (it.checkpoint || !observations.get(it.step)?.checkpoint) observations.set(it.step, it);
  }
  const rosters = all.flatMap((it) => it.roster);
  const names = new Map(rosters.map((it) => [it.id, it.member]));
  const members = [...rosters, ...eventsOf(attempt, 'member-started')].map((it) => it.member);
  return {
    attempt,
    reached: reachedBy(attempt),
    observations,
    members: unique(members).sort((a, b) => a.length - b.length || (a < b ? -1 : 1)),
    nameOf: (id) => names.get(id),
  };
}

export function reachedBy(attempt: Attempt): number {
  return attempt.events.reduce((last, it) => Math.max(last, it.step), 0);
}

/** The id of the leader that most members follow. */
export function leaderOf({ views }: Observation): MemberId | undefined {
  return commonest(views.flatMap((it) => it.leader ?? []));
}

/** How long a step took, if it began. One that failed lasted until its last event. */
export function timeOf({ attempt }: History, step: number): number | undefined {
  const events = attempt.events.filter((it) => it.step === step);
  const start = events.find((it) => it.type === 'step-started');
  const end = events.find((it) => it.type === 'step-finished') ?? events.at(-1);
  return start && end && end.at - start.at;
}

/** What every part of a case's page is drawn from. */
export interface CaseProps {
  run: CaseRun;
  history: History;
  palette: Palette;
}
