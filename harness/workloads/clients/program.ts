import { setTimeout as delay } from 'node:timers/promises';
import { describeExit, type Exit, type RunningMember } from '../../runtime/runtime.ts';
import { shorten } from '../../util/wording.ts';
import { type ClientContext, ClientFailure } from './client.ts';
import { Masker } from './masker.ts';
import type { Secret } from './secrets.ts';

/** Of the output between two records of it, so many characters are kept from each end. */
const KEPT = { command: 8000, client: 60_000 };

const GRACE_MS = 5000;

export interface Invocation {
  /** What the record calls it. */
  title: string;
  command: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** What is masked in its output, besides the cluster's password. */
  secrets?: Secret[];
}

/** One start of a client's program. */
export class Program {
  private text = '';
  private lastLine = '';
  /** The client that it runs as, if it is no mere command. */
  private client?: string;
  private process?: RunningMember;
  private isStopping = false;

  constructor(
    private readonly context: ClientContext,
    private readonly invocation: Invocation,
  ) {}

  /** Runs it to its end, and says what went wrong, if anything did. */
  async run(seconds: number): Promise<string | undefined> {
    const process = await this.spawn();
    const timer = setTimeout(() => void process.signal('SIGKILL'), seconds * 1000);
    const began = performance.now();
    const exit = await process.exited.finally(() => clearTimeout(timer));
    if (exit.code === 0) return undefined;
    const isLate = performance.now() - began >= seconds * 1000;
    return isLate ? `did not end within ${seconds} s` : this.describe(exit);
  }

  /** Starts it as this client, whose end fails the case unless it was asked for. */
  async startAs(client: string): Promise<void> {
    const { context } = this;
    this.client = client;
    const { command, exited } = await this.spawn();
    context.emit({ type: 'client-started', client, command });
    void exited.then((exit) => {
      context.emit({ type: 'client-ended', client, how: this.isStopping ? 'stopped' : 'exited' });
      if (this.isStopping || context.signal.aborted) return;
      this.flush();
      context.interrupt(new ClientFailure(`the client ${client} ${this.describe(exit)}`));
    });
  }

  async stop(): Promise<void> {
    this.isStopping = true;
    await this.process?.signal('SIGTERM');
    await Promise.race([this.process?.exited, delay(GRACE_MS, undefined, { ref: false })]);
    await this.process?.signal('SIGKILL');
    await this.process?.exited;
  }

  flush(): void {
    const { client, invocation } = this;
    const text = this.text.trimEnd();
    this.text = '';
    if (text) this.context.emit({ type: 'output', command: invocation.title, text, client });
  }

  private async spawn(): Promise<RunningMember> {
    const { command, cwd, env } = this.invocation;
    // Output is masked before anything shortens it. Each stream has its own chunks, and so its own masker.
    const secrets = (): Secret[] => this.secrets();
    const maskers = { stdout: new Masker(secrets), stderr: new Masker(secrets) };
    const process = await this.context.host.processes.spawn(command, {
      cwd,
      env,
      onOutput: (text, stream) => this.take(maskers[stream].write(text)),
    });
    const exited = process.exited.finally(() => {
      for (const masker of Object.values(maskers)) this.take(masker.end());
    });
    return (this.process = { ...process, exited });
  }

  private take(piece: string): void {
    const text = this.text + piece;
    const kept = this.client === undefined ? KEPT.command : KEPT.client;
    this.text = text.length > 2 * kept ? `${text.slice(0, kept)}\n…\n${text.slice(-kept)}` : text;
    this.lastLine = this.text.trimEnd().split('\n').at(-1) || this.lastLine;
  }

  private describe(exit: Exit): string {
    const words = this.lastLine && `: ${shorten(this.lastLine, 300)}`;
    return describeExit(exit) + words;
  }

  private secrets(): Secret[] {
    const { login } = this.context.access();
    const { secrets = [] } = this.invocation;
    return login ? [...secrets, { text: login.password, mask: '[password]' }] : secrets;
  }
}
