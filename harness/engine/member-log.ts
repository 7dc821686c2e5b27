import { EventEmitter, once } from 'node:events';
import { type Milestone, milestoneOf } from '../etcd/log-lines.ts';

const LIMIT_BYTES = 16 * 1024 * 1024;
const LINE_LIMIT = 16 * 1024;
const TAIL_LINES = 200;

export interface LogListener {
  /** What may be stored of a line. */
  redactLine(line: string): string;
  onLines(lines: string[]): void;
  onMilestone(milestone: Milestone, line: string): void;
  onFlood(): void;
}

/** One member's log over all its starts. Past a limit, only the last lines of each start are kept. */
export class MemberLog {
  /** How many lines have been stored. */
  length = 0;
  /** The stored lines of the latest start. */
  lines: string[] = [];
  /** The milestones of every start. */
  readonly everReached = new Set<Milestone>();
  private milestones = new Map<Milestone, number>();
  private readonly events = new EventEmitter();
  private partial = '';
  private bytes = 0;
  private tail: string[] = [];

  constructor(private readonly listener: LogListener) {}

  begin(): void {
    this.lines = [];
    this.milestones = new Map();
  }

  /** When the latest start last logged it, on the clock of `performance.now`. */
  timeOf(milestone: Milestone): number | undefined {
    return this.milestones.get(milestone);
  }

  /** Settles when it is next logged, which may be never: for those who cannot afford to poll. */
  next(milestone: Milestone): Promise<unknown> {
    return once(this.events, milestone);
  }

  take(output: string): void {
    const lines = (this.partial + output).split('\n').map((it) => it.slice(0, LINE_LIMIT));
    this.partial = lines.pop() ?? '';
    this.store(lines.filter((line) => this.read(line)));
  }

  end(): void {
    if (this.partial) this.take('\n');
    this.store(this.tail.splice(0));
    this.events.removeAllListeners();
  }

  /** Returns whether the line is to be stored now. */
  private read(line: string): boolean {
    const milestone = milestoneOf(line);
    if (milestone) {
      this.milestones.set(milestone, performance.now());
      this.everReached.add(milestone);
      this.events.emit(milestone);
      this.listener.onMilestone(milestone, line);
    }
    const wasFlooded = this.bytes > LIMIT_BYTES;
    this.bytes += line.length + 1;
    if (this.bytes <= LIMIT_BYTES) return true;
    if (!wasFlooded) this.listener.onFlood();
    if (this.tail.push(line) > TAIL_LINES) this.tail.shift();
    return false;
  }

  private store(raw: string[]): void {
    if (raw.length === 0) return;
    const lines = raw.map((it) => this.listener.redactLine(it));
    this.length += lines.length;
    for (const line of lines) this.lines.push(line);
    this.listener.onLines(lines);
  }
}
