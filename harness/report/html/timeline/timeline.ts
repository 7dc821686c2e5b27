import type { Observation } from '../../../model/observation.ts';
import { eventsOf, type RecordedStep, stepsOf } from '../../../model/record.ts';
import type { CaseRun } from '../../../model/results.ts';
import { unique } from '../../../util/lists.ts';
import { listRows, oddCells } from '../beliefs.ts';
import type { History } from '../history.ts';
import { lastingMatches } from '../matches.ts';
import { type ClientLane, clientLanesOf } from './clients.ts';
import { type Lane, lanesOf, statesOf } from './lanes.ts';
import { type Milestone, milestonesOf } from './milestones.ts';
import { middleOf, type Span, spansOf } from './spans.ts';

/** All that the picture shows, measured in steps. */
export interface Timeline {
  steps: RecordedStep[];
  reached: number;
  phases: Span[];
  lanes: Lane[];
  clients: ClientLane[];
  /** Between two lanes, by their indexes. */
  snapshots: { at: number; sender: number; receiver: number }[];
  clusterVersions: Span[];
  /** Where some member's list is not the true membership. */
  wrongLists: Span[];
  milestones: Milestone[];
}

export function timelineOf(
  { header, verdict }: Pick<CaseRun, 'header' | 'verdict'>,
  history: History,
): Timeline {
  const states = statesOf(history);
  const wrong = (it?: Observation) => it && oddCells(listRows(it, history)).length > 0;
  return {
    steps: stepsOf(header),
    reached: history.reached,
    phases: header.plan.flatMap(({ title, steps }) => {
      const from = (steps[0]?.number ?? 0) - 1;
      return steps.length > 0 ? [{ from, to: from + steps.length, value: title }] : [];
    }),
    lanes: lanesOf(history, lastingMatches(verdict)),
    clients: clientLanesOf(history),
    snapshots: eventsOf(history.attempt, 'snapshot-received')
      .map(({ step, from, member }) => ({
        at: middleOf(step),
        sender: history.members.indexOf(from),
        receiver: history.members.indexOf(member),
      }))
      .filter((it) => it.sender >= 0 && it.receiver >= 0),
    clusterVersions: spansOf(states.map(clusterVersion)),
    wrongLists: spansOf(states.map((it) => (wrong(it) ? 'wrong' : undefined))),
    milestones: milestonesOf(history, verdict),
  };
}

function clusterVersion(state: Observation | undefined): string | undefined {
  const answers = state?.views.flatMap((it) => it.cluster ?? []) ?? [];
  const words = answers.map((it) => it.replace(/^(\d+\.\d+)\.0$/, '$1').replace('_', ' '));
  return unique(words).sort().join(' / ') || undefined;
}
