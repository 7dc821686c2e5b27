import type { Progress } from '../model/reporter.ts';
import { plain } from './terminal.ts';

export interface ProgressView {
  update: (progress: Progress) => void;
  /** Prints a line that stays. */
  say: (line: string) => void;
  close: () => void;
}

const REDRAW_MS = 80;
/** In a log, a download or a build says how it is doing this often. */
const LOG_EVERY_MS = 15_000;

const lineOf = ({ subject, text }: Progress): string => plain(`${subject}: ${text}`);

/** Live lines on a terminal, and plain ones anywhere else, or if the user types there too. */
export async function createProgressView(
  stream: NodeJS.WriteStream,
  isShared = false,
): Promise<ProgressView> {
  const isLive = stream.isTTY && !isShared && !process.env.CI && process.env.TERM !== 'dumb';
  return isLive ? liveView(stream) : plainView(stream);
}

function plainView(stream: NodeJS.WriteStream): ProgressView {
  const lastSaid = new Map<string, number>();
  const say = (line: string): void => void stream.write(`${line}\n`);
  return {
    update(progress) {
      const isDue =
        performance.now() - (lastSaid.get(progress.subject) ?? -Infinity) > LOG_EVERY_MS;
      if (progress.fleeting || !(progress.done ?? isDue)) return;
      lastSaid.set(progress.subject, performance.now());
      say(lineOf(progress));
    },
    say,
    close: () => undefined,
  };
}

async function liveView(stream: NodeJS.WriteStream): Promise<ProgressView> {
  const { createLogUpdate } = await import('log-update');
  // The cursor stays visible: hiding it installs signal handlers, and Ctrl-C is ours to handle.
  const draw = createLogUpdate(stream, { showCursor: true });
  const active = new Map<string, string>();
  const redraw = (): void => {
    if (active.size === 0) draw.clear();
    else
      draw(
        [...active.values()].map((it) => `  ${it}`.slice(0, (stream.columns || 80) - 1)).join('\n'),
      );
  };
  const timer = setInterval(redraw, REDRAW_MS).unref();
  const say = (line: string): void => {
    draw.clear();
    stream.write(`${line}\n`);
  };
  return {
    update(progress) {
      if (!progress.done) return void active.set(progress.subject, lineOf(progress));
      active.delete(progress.subject);
      if (!progress.fleeting) say(lineOf(progress));
    },
    say,
    close() {
      clearInterval(timer);
      draw.clear();
    },
  };
}
