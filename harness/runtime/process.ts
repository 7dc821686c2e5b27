import { execa } from 'execa';
import type { Program } from '../model/binary.ts';
import { TOOL_ENV } from '../model/identity.ts';
import type { Version } from '../model/version.ts';
import { ReproError } from '../util/errors.ts';
import { killWhenWeDie, signalGroup } from '../util/process-groups.ts';
import { closeFolder, makeFolder, sweepFolders } from './folders.ts';
import { isFree, LOOPBACK, Ports } from './ports.ts';
import {
  type Address,
  type LaunchOptions,
  PortTaken,
  type RunningMember,
  type Runtime,
  type Site,
} from './runtime.ts';

export type PathOf = (version: Version, program: Program) => string;

let swept: Promise<void> | undefined;

/** Runs members as child processes on loopback. */
export function processRuntime(pathOf: PathOf): Runtime {
  return {
    name: 'process',
    async open() {
      await (swept ??= sweepFolders());
      return new ProcessSite(await makeFolder(), pathOf);
    },
  };
}

class ProcessSite implements Site {
  private readonly ports = new Ports();
  private readonly running = new Set<RunningMember>();
  private closed = false;

  constructor(
    readonly folder: string,
    private readonly pathOf: PathOf,
  ) {}

  async allocate(): Promise<Address> {
    const address = `${LOOPBACK}:${await this.ports.next()}`;
    return { listen: address, advertise: address, dial: address };
  }

  async launch({ version, args, addresses, onOutput }: LaunchOptions): Promise<RunningMember> {
    for (const { listen } of addresses) {
      if (!(await isFree(Number(listen.split(':')[1])))) throw new PortTaken(listen);
    }
    return this.spawn([this.pathOf(version, 'etcd'), ...args], {}, onOutput);
  }

  async runTool(version: Version, program: Program, args: string[]): ReturnType<Site['runTool']> {
    let output = '';
    const command = [this.pathOf(version, program), ...args];
    const tool = await this.spawn(command, TOOL_ENV, (text) => (output += text));
    return { ...(await tool.exited), output };
  }

  async close(options: { keep: boolean }): Promise<void> {
    this.closed = true;
    await Promise.all([...this.running].map((it) => it.signal('SIGKILL').then(() => it.exited)));
    await Promise.all([this.ports.close(), closeFolder(this.folder, options)]);
  }

  private async spawn(
    command: string[],
    env: Record<string, string>,
    onOutput: LaunchOptions['onOutput'],
  ): Promise<RunningMember> {
    const [file = '', ...args] = command;
    if (this.closed) throw new ReproError('the site is closed');
    const child = execa(file, args, {
      cwd: this.folder,
      // A stray ETCD_ variable would redirect etcd, or stop it.
      extendEnv: false,
      env: process.arch === 'arm64' ? TOOL_ENV : env,
      // In a group of its own, Ctrl-C does not reach it and so cannot look like its crash.
      detached: true,
      stdin: 'ignore',
      buffer: false,
      reject: false,
    });
    const { pid } = child;
    if (pid === undefined)
      throw new ReproError(
        `cannot run ${file}: ${(await child).originalMessage ?? 'no reason given'}`,
      );
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', onOutput);

    const cancelCleanup = killWhenWeDie(pid);
    const member: RunningMember = {
      command,
      exited: child.then(({ exitCode, signal }) => {
        cancelCleanup();
        this.running.delete(member);
        return { code: exitCode, signal };
      }),
      signal: (signal) => {
        if (this.running.has(member)) signalGroup(pid, signal);
        return Promise.resolve();
      },
    };
    this.running.add(member);
    return member;
  }
}
