import { quote } from 'shlex';
import { etcdctlVariables, type Pause } from '../model/live-step.ts';
import { roleOf } from '../model/member.ts';
import { plain, table } from './terminal.ts';

/** How to reach a cluster that is held. */
export function describePause(pause: Pause): string {
  const { name, number, title, failure, members, logs } = pause;
  const exports = Object.entries(etcdctlVariables(pause)).map(
    ([variable, value]) => `export ${variable}=${quote(value)}`,
  );
  const rows = members.map((it) =>
    [it.name, it.version ?? '', roleOf(it), it.state, it.endpoint, it.dataDir].map(plain),
  );
  return [
    [`Paused: ${name}, after step ${number} (${title}).`, ...(failure ? [failure] : [])]
      .map(plain)
      .join('\n'),
    table(rows),
    ['To reach it with etcdctl, in another terminal:', ...exports].join('\n  '),
    plain(`The members' logs are in ${logs}`),
    'Press Enter to go on, or Ctrl-C to end the run.',
  ].join('\n\n');
}
