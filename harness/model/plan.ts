import type { Program } from './binary.ts';
import type { MemberName } from './member.ts';
import type { Checkpoint } from './observation.ts';
import type { Flags } from './settings.ts';
import type { Request } from './steps/requests.ts';
import type { Minor, Version } from './version.ts';

/** How to start one member. The flags are the matrix's; the engine adds addresses and timing. */
export interface Launch {
  member: MemberName;
  version: Version;
  flags: Flags;
  /** It listens on other peer ports than it advertises. */
  unreachable?: boolean;
  forceNewCluster?: boolean;
}

export interface Tool {
  version: Version;
  program: Program;
}

/** A request, with the member that it goes to. */
export type PlannedRequest = Request & { member: MemberName };

/** What the engine can do. Every role has become a name by now. */
export type Action =
  | PlannedRequest
  | { do: 'found'; initialMembers: MemberName[]; launches: Launch[] }
  | ({ do: 'start' } & Launch)
  | { do: 'stop'; member: MemberName }
  | { do: 'kill'; member: MemberName }
  | { do: 'pause'; member: MemberName }
  | { do: 'resume'; member: MemberName }
  | {
      do: 'add';
      member: MemberName;
      learner: boolean;
      via: MemberName;
      replacing?: { leader?: MemberName };
    }
  | { do: 'promote'; member: MemberName; via: MemberName }
  | { do: 'remove'; member: MemberName; via: MemberName }
  | { do: 'remove-stranger'; via: MemberName }
  | { do: 'update-peer-url'; member: MemberName; via: MemberName }
  | { do: 'move-leader'; member: MemberName }
  | { do: 'elect'; member: MemberName }
  | { do: 'restore'; initialMembers: MemberName[]; tool: Tool; file?: string }
  | { do: 'downgrade'; to: Minor; via: MemberName }
  | { do: 'cancel-downgrade'; via: MemberName }
  | { do: 'start-traffic' }
  | { do: 'stop-traffic' }
  | { do: 'settle'; checkpoint: Checkpoint; expected?: Minor };

export type ActionOf<Name extends Action['do']> = Extract<Action, { do: Name }>;

export interface PlannedStep {
  /** The one id of a step, in the dry run, the record, errors and reports. */
  number: number;
  title: string;
  action: Action;
}

export interface Plan {
  phases: { title: string; steps: PlannedStep[] }[];
  warnings: string[];
  /** Every member that it names. */
  members: MemberName[];
  /** Every program that it runs. */
  tools: Tool[];
}

export function actionsOf({ phases }: Pick<Plan, 'phases'>): Action[] {
  return phases.flatMap(({ steps }) => steps.map((it) => it.action));
}
