import { join } from 'node:path';
import * as z from 'zod';
import type { Engine } from '../../docker/engine.ts';
import { labelsFor, removeGroup } from '../../docker/labels.ts';
import { removeWhenWeDie } from '../../docker/watchdog.ts';
import type { Program } from '../../model/binary.ts';
import type { MemberName } from '../../model/member.ts';
import type { Version } from '../../model/version.ts';
import { messageOf, ReproError } from '../../util/errors.ts';
import { closeFolder, makeFolder } from '../folders.ts';
import { isFree, LOOPBACK, Ports } from '../ports.ts';
import {
  type Address,
  type LaunchOptions,
  PortTaken,
  type RunningMember,
  type Site,
} from '../runtime.ts';
import type { EtcdContainer, Mount } from './etcd-container.ts';
import { Network } from './network.ts';

type ImageOf = (version: Version) => string;

interface SiteContext {
  group: string;
  network: Network;
  mounts: Mount[];
  user: string;
}

const EngineInfo = z.object({ SecurityOptions: z.array(z.string()).nullish() });

/** Members write as the caller, so that the caller can read their data and remove it. */
async function callerAsUser(engine: Engine): Promise<string> {
  const { SecurityOptions } = EngineInfo.parse(await engine.container.dockerode.info());
  // In a rootless engine, root is the caller.
  if (SecurityOptions?.includes('name=rootless')) return '0:0';
  return `${process.getuid?.() ?? 0}:${process.getgid?.() ?? 0}`;
}

/** A private network, and a folder that each container on it mounts. */
export class ContainerSite implements Site {
  private readonly ports = new Ports();
  /** Each container from the moment that it is asked for until it has gone. */
  private readonly launched = new Set<Promise<RunningMember>>();
  private readonly cancelWatchdog: () => void;
  private closed = false;

  private constructor(
    readonly folder: string,
    private readonly engine: Engine,
    private readonly imageOf: ImageOf,
    private readonly context: SiteContext,
  ) {
    this.cancelWatchdog = removeWhenWeDie(engine, context.group);
  }

  static async open(engine: Engine, imageOf: ImageOf): Promise<Site> {
    const group = `etcd-repro-${crypto.randomUUID().slice(0, 13)}`;
    const folder = await makeFolder();
    try {
      const user = await callerAsUser(engine);
      const network = await Network.create(engine, group, labelsFor(group));
      const mounts = [
        { source: folder, target: folder },
        ...(await network.writeHosts(join(folder, 'etc'))),
      ];
      return new ContainerSite(folder, engine, imageOf, { group, network, mounts, user });
    } catch (error) {
      await Promise.allSettled([removeGroup(engine, group), closeFolder(folder, { keep: false })]);
      throw new ReproError(`cannot set up a container network: ${messageOf(error)}`);
    }
  }

  async allocate(member: MemberName): Promise<Address> {
    const port = await this.ports.next();
    return {
      listen: `0.0.0.0:${port}`,
      advertise: `${member}:${port}`,
      dial: `${LOOPBACK}:${port}`,
    };
  }

  async launch({
    member,
    version,
    args,
    env = {},
    addresses,
    onOutput,
  }: LaunchOptions): Promise<RunningMember> {
    const ports = addresses.map(({ dial }) => dial.slice(dial.indexOf(':') + 1));
    for (const port of ports) {
      if (!(await isFree(Number(port)))) throw new PortTaken(`${LOOPBACK}:${port}`);
    }
    const { network } = this.context;
    const container = (await this.describe(version, 'etcd', args))
      .withEnvironment(env)
      .withAddress(network.name, network.ipOf(member))
      .withLoopbackPorts(ports);
    return this.run(container, onOutput);
  }

  async runTool(version: Version, program: Program, args: string[]): ReturnType<Site['runTool']> {
    let output = '';
    const container = await this.describe(version, program, args);
    const tool = await this.run(container, (text) => (output += text));
    return { ...(await tool.exited), output };
  }

  async close(options: { keep: boolean }): Promise<void> {
    this.closed = true;
    await Promise.allSettled(
      [...this.launched].map(async (launching) => {
        const running = await launching;
        await running.signal('SIGKILL');
        await running.exited;
      }),
    );
    try {
      await removeGroup(this.engine, this.context.group);
      this.cancelWatchdog();
    } finally {
      await Promise.all([this.ports.close(), closeFolder(this.folder, options)]);
    }
  }

  private async describe(
    version: Version,
    program: Program,
    args: string[],
  ): Promise<EtcdContainer> {
    // It loads testcontainers, which is slow to load.
    const { EtcdContainer } = await import('./etcd-container.ts');
    const { group, mounts, user } = this.context;
    return new EtcdContainer(this.engine, this.imageOf(version), program, args)
      .withLabels(labelsFor(group))
      .withMounts(mounts)
      .withWorkingDir(this.folder)
      .withUser(user);
  }

  private async run(
    container: EtcdContainer,
    onOutput: LaunchOptions['onOutput'],
  ): Promise<RunningMember> {
    if (this.closed) throw new ReproError('the site is closed');
    const launching = container.run(onOutput);
    this.launched.add(launching);
    const forget = (): boolean => this.launched.delete(launching);
    launching.then((it) => it.exited).then(forget, forget);
    try {
      return await launching;
    } catch (error) {
      const cause = messageOf(error).trim();
      const isPortTaken = /port is already allocated|bind.*address already in use/.test(cause);
      throw isPortTaken
        ? new PortTaken(cause)
        : new ReproError(`cannot start a container: ${cause}`);
    }
  }
}
