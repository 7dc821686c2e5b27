import type { Progress } from '../model/reporter.ts';
import { shorten } from '../util/wording.ts';
import { paragraph, plain, wrap } from './terminal.ts';

export interface ProgressView {
  update: (progress: Progress) => void;
  /** Tells that a case has ended. `mark` may be coloured. */
  sayCase: (mark: string, text: string, asExpected: boolean) => void;
  close: () => void;
}

export interface ViewOptions {
  /** The user types in the same terminal, so nothing may be redrawn or said unasked. */
  isShared?: boolean;
  /** A log gets a line for every case that ends, and not only for the unexpected ones. */
  verbose?: boolean;
}

const REDRAW_MS = 80;
/** In a log, a download or a build says how it is doing this often. */
const LOG_EVERY_MS = 15_000;
/** A log is told where the cases are after this long, then at doubling intervals, up to the longest. */
const STATUS_GAP_MS = { first: 5000, longest: 30_000 };
/** With the tally after it, a status fits in 100 columns. */
const LONGEST_STATUS = 74;

const lineOf = ({ subject, text }: Progress): string => `${subject}: ${text}`;

/** Live lines on a terminal, and plain ones anywhere else. */
export async function createProgressView(
  stream: NodeJS.WriteStream,
  options: ViewOptions = {},
): Promise<ProgressView> {
  const isLive =
    stream.isTTY && !options.isShared && !process.env.CI && process.env.TERM !== 'dumb';
  return isLive ? liveView(stream) : plainView(stream, options);
}

class Tally {
  private readonly start = performance.now();
  cases: Progress['tally'];

  /** `3 of 14 done, 1:05`, or the time alone while no cases are queued. */
  describe(): string {
    const seconds = Math.floor((performance.now() - this.start) / 1000);
    const elapsed = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
    return this.cases?.total
      ? `${this.cases.done} of ${this.cases.total} done, ${elapsed}`
      : elapsed;
  }
}

function plainView(stream: NodeJS.WriteStream, { isShared, verbose }: ViewOptions): ProgressView {
  const lastSaid = new Map<string, number>();
  /** The step of each running case. The case that has been at its step for longest comes first. */
  const steps = new Map<string, Progress>();
  const tally = new Tally();

  // It goes by the clock, so that a step that hangs is named for as long as it does.
  let timer: NodeJS.Timeout | undefined;
  const sayStatusAfter = (gap: number): void => {
    timer = setTimeout(() => {
      const [slowest] = steps.values();
      if (slowest)
        stream.write(`${shorten(plain(lineOf(slowest)), LONGEST_STATUS)} (${tally.describe()})\n`);
      sayStatusAfter(Math.min(2 * gap, STATUS_GAP_MS.longest));
    }, gap).unref();
  };
  if (!isShared) sayStatusAfter(STATUS_GAP_MS.first);

  return {
    update(progress) {
      const { subject, fleeting, done } = progress;
      tally.cases = progress.tally ?? tally.cases;
      if (fleeting) {
        steps.delete(subject);
        if (!done) steps.set(subject, progress);
        return;
      }
      const isDue = performance.now() - (lastSaid.get(subject) ?? -Infinity) > LOG_EVERY_MS;
      if (!(done ?? isDue)) return;
      lastSaid.set(subject, performance.now());
      stream.write(`${paragraph(lineOf(progress))}\n`);
    },
    sayCase(mark, text, asExpected) {
      if (asExpected && !verbose) return;
      const [first = '', ...rest] = wrap(`${text} (${tally.describe()})`, '  ');
      stream.write([mark + first.slice(1), ...rest, ''].join('\n'));
    },
    close: () => clearTimeout(timer),
  };
}

/** No line of a case stays, since the results follow at the end. */
async function liveView(stream: NodeJS.WriteStream): Promise<ProgressView> {
  const { createLogUpdate } = await import('log-update');
  // The cursor stays visible: hiding it installs signal handlers, and Ctrl-C is ours to handle.
  const draw = createLogUpdate(stream, { showCursor: true });
  const active = new Map<string, string>();
  const tally = new Tally();
  const marks: string[] = [];
  const redraw = (): void => {
    const lines = [...active.values()].map((it) => `  ${it}`.slice(0, (stream.columns || 80) - 1));
    if (tally.cases) lines.push(`${tally.describe()}  ${marks.slice(-40).join('')}`);
    if (lines.length === 0) draw.clear();
    else draw(lines.join('\n'));
  };
  const timer = setInterval(redraw, REDRAW_MS).unref();
  return {
    update(progress) {
      tally.cases = progress.tally ?? tally.cases;
      if (!progress.done) return void active.set(progress.subject, plain(lineOf(progress)));
      active.delete(progress.subject);
      if (progress.fleeting) return;
      draw.clear();
      stream.write(`${paragraph(lineOf(progress))}\n`);
    },
    sayCase: (mark) => void marks.push(mark),
    close() {
      clearInterval(timer);
      draw.clear();
    },
  };
}
