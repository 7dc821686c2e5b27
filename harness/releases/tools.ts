import { stripVTControlCharacters } from 'node:util';
import { codeOf } from '../util/errors.ts';
import { killWhenWeDie, signalGroup } from '../util/process-groups.ts';

interface ToolOptions {
  /** The whole environment. */
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  cwd?: string;
  /** In milliseconds. */
  timeout?: number;
}

export interface ToolResult {
  ok: boolean;
  output: string;
  timedOut: boolean;
  /** Why it could not be started, such as `ENOENT`. */
  startError?: string;
}

/** Runs a program to its end. An abort or a timeout ends its children too, such as compilers. */
export async function runTool(
  file: string,
  args: string[],
  { env, signal, cwd, timeout }: ToolOptions,
): Promise<ToolResult> {
  const { execa } = await import('execa');
  signal.throwIfAborted();
  const child = execa(file, args, {
    env,
    cwd,
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
    detached: true,
  });
  const { pid } = child;
  const cancelCleanup = pid === undefined ? undefined : killWhenWeDie(pid);
  const killGroup = (): void => {
    if (pid !== undefined) signalGroup(pid, 'SIGKILL');
  };
  const deadline = timeout === undefined ? undefined : AbortSignal.timeout(timeout);
  const abortSignals = [signal, deadline];
  for (const it of abortSignals) it?.addEventListener('abort', killGroup);
  const result = await child;
  cancelCleanup?.();
  for (const it of abortSignals) it?.removeEventListener('abort', killGroup);
  signal.throwIfAborted();
  return {
    ok: !result.failed,
    output: result.all,
    timedOut: result.failed && deadline?.aborted === true,
    startError: codeOf(result.cause),
  };
}

/** The end of a tool's output, where its error is, on one line. */
export function errorSummary(output: string): string {
  const lines = stripVTControlCharacters(output)
    .split('\n')
    .map((line) => line.trim());
  const relevant = lines.filter((line) => line !== '' && !line.startsWith('go: downloading'));
  return relevant.slice(-2).join(' ').slice(0, 500) || 'it printed nothing';
}
