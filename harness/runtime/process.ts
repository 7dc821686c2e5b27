import { execa } from 'execa';
import type { Program } from '../model/binary.ts';
import { TOOL_ENV } from '../model/identity.ts';
import type { MemberName } from '../model/member.ts';
import type { Version } from '../model/version.ts';
import { ReproError } from '../util/errors.ts';
import { killWhenWeDie, signalGroup } from '../util/process-groups.ts';
import { closeFolder, makeFolder, sweepFolders } from './folders.ts';
import { isFree, LOOPBACK, Ports } from './ports.ts';
import { Relay, RELAYED_HOST } from './relay.ts';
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
    async open(options) {
      await (swept ??= sweepFolders());
      return new ProcessSite(await makeFolder(), pathOf, options?.cutsLinks ?? false);
    },
  };
}

class ProcessSite implements Site {
  private readonly ports = new Ports();
  private readonly running = new Set<RunningMember>();
  private closed = false;
  private readonly knowProxies = new Set<Version>();
  readonly links?: Relay;

  constructor(
    readonly folder: string,
    private readonly pathOf: PathOf,
    cutsLinks: boolean,
  ) {
    this.links = cutsLinks ? new Relay(this.ports) : undefined;
  }

  async allocate(_: MemberName, use?: 'peer' | 'client'): Promise<Address> {
    const port = await this.ports.next();
    const [address, host] = [
      `${LOOPBACK}:${port}`,
      this.links && use === 'peer' ? RELAYED_HOST : LOOPBACK,
    ];
    return { listen: address, advertise: `${host}:${port}`, dial: address };
  }

  async launch({
    member,
    version,
    args,
    addresses,
    onOutput,
  }: LaunchOptions): Promise<RunningMember> {
    for (const { listen } of addresses) {
      if (!(await isFree(Number(listen.split(':')[1])))) throw new PortTaken(listen);
    }
    if (this.links) await this.ensureKnowsProxies(version);
    const env = (await this.links?.admit(member, addresses)) ?? {};
    return this.spawn([this.pathOf(version, 'etcd'), ...args], env, onOutput);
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
    await Promise.all([this.links?.close(), this.ports.close(), closeFolder(this.folder, options)]);
  }

  /** Before 1.9, Go may take the proxy's scheme for a host to look up. */
  private async ensureKnowsProxies(version: Version): Promise<void> {
    if (this.knowProxies.has(version)) return;
    const { output } = await this.runTool(version, 'etcd', ['--version']);
    const [go = 'an unknown Go', minor] = /go1\.(\d+)\S*/.exec(output) ?? [];
    if (!(Number(minor) >= 9))
      throw new ReproError(
        `cutting links needs a build by Go 1.9 or later, and etcd ${version} here is by ${go}`,
      );
    this.knowProxies.add(version);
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
      env: process.arch === 'arm64' ? { ...TOOL_ENV, ...env } : env,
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
