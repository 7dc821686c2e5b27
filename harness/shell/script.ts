// A whole script: what it is, its functions, its start, its steps and its end.
import type { Case } from '../model/case.ts';
import type { Tool } from '../model/launch.ts';
import { actionsOf, type Plan } from '../model/plan.ts';
import { atLeast, highest, type Version } from '../model/version.ts';
import { latestOf } from '../model/version-table.ts';
import { shorten } from '../util/wording.ts';
import { functionsCalledBy } from './functions.ts';
import type { ScriptSteps } from './steps.ts';
import { command, comment, withCounts } from './words.ts';

export interface Script {
  text: string;
  /** The programs that it wants as `DIR/VERSION/PROGRAM`. */
  programs: Tool[];
  /** The release whose etcdctl it prefers, if it needs one. Failing that, it takes the newest in `DIR`. */
  etcdctl?: Version;
}

const LONGEST_COMMENT = 300;

function etcdctlFor({ tools }: Plan): Version {
  const newest = highest(tools.map((it) => it.version));
  // Before 3.2, etcdctl cannot print a key's revisions.
  return newest && atLeast(newest, '3.2.0') ? newest : latestOf('3.5');
}

function headOf({ matrix, name, description }: Case, needs: string[], luck: string[]): string {
  const about = [`${matrix.name}/${name}`, matrix.title, description, matrix.issue];
  const lines = [
    ...about.flatMap((it) => it ?? []).map((it, index) => (index === 0 ? `The case ${it}` : it)),
    '',
    'Usage: bash SCRIPT DIR',
    'Beside curl, it needs these programs of etcd, each of which may be a build of your own:',
    ...needs.map((it) => `  DIR/${it}`),
    '',
    "It runs the members on 127.0.0.1, in a temporary folder and at etcd's default timing.",
    'It exits 1 if the failure shows, 0 if every step and check has passed, and 2 if it cannot tell.',
    ...luck,
    'KEEP=1 keeps the data and logs, FIRST_PORT=N takes the 100 ports from N on, and PATIENCE=N lets',
    'each wait take N seconds in place of 40.',
  ];
  return ['#!/usr/bin/env bash', ...lines.map(comment)].join('\n');
}

function startOf({ cluster: { peerUrls } }: Case): string[] {
  return [
    'unset "${!ETCD@}" etcdctl work login input refusal listen_at starts pid running learner address initial state',
    'export LC_ALL=C',
    'status=2 patience=${PATIENCE:-40}',
    `stride=${peerUrls.listen + 1} advertised=${peerUrls.advertise} # The ports of each member, and the peer URLs that it advertises.`,
    `trap 'clean_up; exit "$status"' EXIT`,
    "trap 'status=130; exit' INT TERM HUP",
    `[[ -d $1 ]] || give_up 'Give the folder of the programs: bash SCRIPT DIR'`,
    `[[ $patience:\${FIRST_PORT:-1} =~ ^[1-9][0-9]*:[1-9][0-9]*$ ]] || give_up 'PATIENCE and FIRST_PORT take whole numbers above 0.'`,
    'bin=$(CDPATH="" cd -- "$1" && pwd)',
  ];
}

/** A try that was given up for lack of luck does not count as one of the three. */
const AGAIN_AFTER_A_KILL = [
  'export TRIES_PASSED=$((TRIES_PASSED + 1))',
  "((TRIES_PASSED >= 3)) || try_again 'What a kill does depends on its moment'",
];

const LUCK = 'If a step needs luck and has none, the script says so and begins again.';

/** A text does not say which check finds its failure, and a script has only some of the checks. */
function endOf({ expect }: Case): string[] {
  if (expect !== 'healthy' && 'broken' in expect) {
    const doubt = `Nothing failed, but a script checks less than a run, and may not see "${expect.broken}".`;
    return [command('give_up', doubt)];
  }
  return [
    "echo 'PASSED: every step and check. No db file was read, and users and leases were not compared.'",
    'status=0',
  ];
}

/** The kills before a restore only clear the old cluster away. */
function hasKill({ phases }: Plan): boolean {
  const others = phases.filter((it) => it.kind !== 'step' || it.do !== 'restore');
  return actionsOf({ phases: others }).some((it) => it.do === 'kill');
}

/** The steps come first in a script, since they are what its reader has come for. */
function mainOf(plan: Plan, { steps }: ScriptSteps): string {
  const blocks = steps.map(({ step: { number, title }, commands }) => [
    comment(`${number}. ${shorten(withCounts(title), LONGEST_COMMENT)}`),
    ...commands,
  ]);
  if (hasKill(plan)) blocks.push(AGAIN_AFTER_A_KILL);
  const indented = blocks.map((lines) => lines.map((it) => `  ${it}`).join('\n'));
  return `steps() {\n${indented.join('\n\n')}\n}`;
}

/** `library` is the text of libexec/script-functions.sh. */
export function scriptOf(scenario: Case, plan: Plan, steps: ScriptSteps, library: string): Script {
  const main = mainOf(plan, steps);
  const called = functionsCalledBy(main, library);
  const paths = plan.tools.map((it) => `${it.version}/${it.program}`);
  const etcdctl = called.has('ctl') ? etcdctlFor(plan) : undefined;
  const needs = [...paths, ...(etcdctl ? [`${etcdctl}/etcdctl, or that of a later release`] : [])];
  const luck = [
    ...(called.has('try_again') ? [LUCK] : []),
    ...(hasKill(plan)
      ? ['What a kill does depends on its moment, so it takes three tries to pass.']
      : []),
  ];
  const run = [
    ...startOf(scenario),
    command('need', ...paths),
    ...(etcdctl ? [command('choose_etcdctl', etcdctl)] : []),
    'set_up',
    'steps',
    ...endOf(scenario),
  ].join('\n');
  const functions = functionsCalledBy(`clean_up\n${run}\n${main}`, library);
  const parts = [headOf(scenario, needs, luck), main, ...functions.values(), run];
  return { text: `${parts.join('\n\n')}\n`, programs: plan.tools, etcdctl };
}
