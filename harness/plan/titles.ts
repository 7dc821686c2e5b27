import type { Hop } from '../model/case.ts';
import { roleOf } from '../model/member.ts';
import type { Action, PlannedRequest } from '../model/plan.ts';
import { handle, type Handlers } from '../model/steps/kind.ts';
import { isRequest, REQUESTS } from '../model/steps/requests.ts';
import { type Step, STEPS } from '../model/steps/steps.ts';
import { unique } from '../util/lists.ts';
import { and } from '../util/wording.ts';

const TITLES: Handlers<Exclude<Action, PlannedRequest>, void, string> = {
  found: (_, { launches }) =>
    `start ${and(launches.map((it) => it.member))} on ${and(unique(launches.map((it) => it.version)))}`,
  start: (_, it) =>
    `start ${it.member} on ${it.version}` +
    (it.unreachable ? ', with its advertised peer URL unreachable' : '') +
    (it.forceNewCluster ? ', with --force-new-cluster' : ''),
  stop: (_, it) => `stop ${it.member}`,
  kill: (_, it) => `kill ${it.member}`,
  pause: (_, it) => `pause ${it.member}`,
  resume: (_, it) => `resume ${it.member}`,
  add: (_, it) => `add ${it.member} as a ${roleOf(it)} via ${it.via}`,
  promote: (_, it) => `promote ${it.member} via ${it.via}`,
  remove: (_, it) => `remove ${it.member} via ${it.via}`,
  'remove-stranger': (_, it) => `remove a listed member that nobody started, via ${it.via}`,
  'update-peer-url': (_, it) => `give ${it.member} a new peer URL via ${it.via}`,
  'move-leader': (_, it) => `have ${it.member} lead`,
  elect: (_, it) => `hold elections until ${it.member} leads`,
  restore: (_, { initialMembers, tool }) =>
    `restore ${and(initialMembers)} with ${tool.program} ${tool.version}`,
  downgrade: (_, it) => `enable a downgrade to ${it.to} via ${it.via}`,
  'cancel-downgrade': (_, it) => `cancel the downgrade via ${it.via}`,
  'start-traffic': () => 'start the background traffic',
  'stop-traffic': () => 'stop the background traffic',
  settle: (_, { expected }) =>
    `settle${expected ? ` at cluster version ${expected}` : ''}, and check`,
};

export const ACTION_NAMES = [...Object.keys(TITLES), ...Object.keys(REQUESTS)];

export function titleOf(action: Action): string {
  if (!isRequest(action)) return handle(TITLES, undefined, action);
  const { member, ...request } = action;
  return `${asWritten({ ...request, via: undefined })} via ${member}`;
}

/** A step much as a matrix has it: `put 8`, `restart m2, version 3.6.4`. */
export function asWritten({ do: name, ...options }: Step): string {
  const parts = Object.entries<unknown>(options)
    // A backup is often named after its host, which must not reach a report.
    .filter(([key, value]) => value !== undefined && key !== 'file')
    .map(([key, value]) => {
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      return key === STEPS[name]?.main ? text : `${key} ${text}`;
    });
  return `${name} ${parts.join(', ')}`.trim();
}

export function titleOfHop({ to, strategy, order, leader }: Hop): string {
  const leadership = leader === 'unsteered' ? 'any member leads' : `${leader} leads`;
  return `Hop to ${to} (${strategy}, ${order}, ${leadership})`;
}
