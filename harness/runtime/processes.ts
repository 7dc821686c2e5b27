import { execa } from 'execa';
import { ReproError } from '../util/errors.ts';
import { killWhenWeDie, signalGroup } from '../util/process-groups.ts';
import { awaitFreeze } from './freeze.ts';
import type { RunningMember } from './runtime.ts';

export interface SpawnOptions {
  cwd: string;
  /** The whole environment. */
  env: NodeJS.ProcessEnv;
  onOutput: (text: string, stream: 'stdout' | 'stderr') => void;
}

const LAST_OUTPUT_MS = 5000;

/** Child processes, of which none outlives this object or this program, nor does any child of theirs. */
export class Processes {
  private readonly running = new Set<RunningMember>();
  private isClosed = false;

  async spawn(command: string[], { cwd, env, onOutput }: SpawnOptions): Promise<RunningMember> {
    const [file = '', ...args] = command;
    if (this.isClosed) throw new ReproError('the site is closed');
    const child = execa(file, args, {
      cwd,
      extendEnv: false,
      env,
      // In a group of its own, Ctrl-C does not reach it and so cannot look like its crash.
      detached: true,
      stdin: 'ignore',
      buffer: false,
      reject: false,
    });
    const { pid, stdout, stderr } = child;
    if (pid === undefined)
      throw new ReproError(
        `cannot run ${file}: ${(await child).originalMessage ?? 'no reason given'}`,
      );
    stdout.setEncoding('utf8').on('data', (text: string) => onOutput(text, 'stdout'));
    stderr.setEncoding('utf8').on('data', (text: string) => onOutput(text, 'stderr'));

    const cancelCleanup = killWhenWeDie(pid);
    child.once('exit', () => {
      // What it left running would be nobody's to end.
      signalGroup(pid, 'SIGKILL');
      // A daemon has left the group, and may hold the output open for ever.
      setTimeout(() => [stdout, stderr].map((it) => it.destroy()), LAST_OUTPUT_MS).unref();
    });
    let lastSignal: NodeJS.Signals | undefined;
    const spawned: RunningMember = {
      command,
      exited: child.then(({ exitCode, signal }) => {
        cancelCleanup();
        this.running.delete(spawned);
        return { code: exitCode, signal };
      }),
      signal: async (signal) => {
        if (!this.running.has(spawned)) return;
        lastSignal = signal;
        signalGroup(pid, signal);
        if (signal === 'SIGSTOP') await awaitFreeze(pid, () => lastSignal !== signal);
      },
    };
    this.running.add(spawned);
    return spawned;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.running].map((it) => it.signal('SIGKILL').then(() => it.exited)));
  }
}
