import type { Program } from '../model/binary.ts';
import { TOOL_ENV } from '../model/identity.ts';
import type { MemberName } from '../model/member.ts';
import type { Version } from '../model/version.ts';
import { allInOrder } from '../util/async.ts';
import { ReproError } from '../util/errors.ts';
import { closeFolder, makeFolder, sweepFolders } from './folders.ts';
import { isFree, LOOPBACK, Ports } from './ports.ts';
import { Processes } from './processes.ts';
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
    async open(options) {
      await (swept ??= sweepFolders());
      return new ProcessSite(await makeFolder(), pathOf, options?.cutsLinks ?? false);
    },
  };
}

class ProcessSite implements Site {
  private readonly ports = new Ports();
  private readonly processes = new Processes();
  private readonly knowProxies = new Set<Version>();
  readonly links?: Relay;

  constructor(
    readonly folder: string,
    private readonly pathOf: PathOf,
    cutsLinks: boolean,
  ) {
    // Ending the members ends the attempt at once, and `close` then throws the cause.
    const onCrash = (): void => void this.processes.close();
    this.links = cutsLinks ? new Relay(this.ports, onCrash) : undefined;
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
    env,
    addresses,
    onOutput,
  }: LaunchOptions): Promise<RunningMember> {
    for (const { listen } of addresses) {
      if (!(await isFree(Number(listen.split(':')[1])))) throw new PortTaken(listen);
    }
    if (this.links) await this.ensureKnowsProxies(version);
    const ofRelay = await this.links?.admit(member, addresses);
    return this.spawn([this.pathOf(version, 'etcd'), ...args], { ...env, ...ofRelay }, onOutput);
  }

  async runTool(version: Version, program: Program, args: string[]): ReturnType<Site['runTool']> {
    let output = '';
    const command = [this.pathOf(version, program), ...args];
    const tool = await this.spawn(command, TOOL_ENV, (text) => (output += text));
    return { ...(await tool.exited), output };
  }

  async close(options: { keep: boolean }): Promise<void> {
    await this.processes.close();
    await allInOrder([
      this.links?.close() ?? Promise.resolve(),
      this.ports.close(),
      closeFolder(this.folder, options),
    ]);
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

  private spawn(
    command: string[],
    env: Record<string, string>,
    onOutput: LaunchOptions['onOutput'],
  ): Promise<RunningMember> {
    // Nothing is inherited: a stray ETCD_ variable would redirect etcd, or stop it.
    const whole = process.arch === 'arm64' ? { ...TOOL_ENV, ...env } : env;
    return this.processes.spawn(command, { cwd: this.folder, env: whole, onOutput });
  }
}
