import { EXIT } from './exit.ts';

const controller = new AbortController();

/** Fires on Ctrl-C, SIGTERM, a hang-up or a closed pipe, once a command has asked to hear of them. */
export const interruption = controller.signal;

/** npm passes on the Ctrl-C that the terminal has already sent, so a quick second one is an echo. */
const ECHO_MS = 1000;

/** From here on a signal winds the command down, and only a later second one ends it outright. */
export function catchInterruptions(): AbortSignal {
  let firstAt: number | undefined;
  const interrupt = (): void => {
    firstAt ??= performance.now();
    controller.abort(new Error('interrupted'));
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      if (firstAt !== undefined && performance.now() - firstAt > ECHO_MS)
        process.exit(EXIT.interrupted);
      interrupt();
    });
  }
  for (const stream of [process.stdout, process.stderr]) stream.on('error', interrupt);
  return interruption;
}
