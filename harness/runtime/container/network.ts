import { mkdir, writeFile } from 'node:fs/promises';
import { isIPv4 } from 'node:net';
import { join } from 'node:path';
import pLimit from 'p-limit';
import pRetry from 'p-retry';
import type { Engine } from '../../docker/engine.ts';
import type { MemberName } from '../../model/member.ts';
import { ReproError } from '../../util/errors.ts';
import type { Mount } from './etcd-container.ts';

/** What fits into the smallest usual subnet. */
const MAX_MEMBERS = 250;

const oneAtATime = pLimit(1);

/**
 * A private network on which member `mN` always has the same address, running or not. Names are
 * read from a hosts file: the engine's DNS forgets a stopped member, and etcd then waits on it.
 */
export class Network {
  private constructor(
    readonly name: string,
    /** The subnet's first three numbers. */
    private readonly prefix: string,
  ) {}

  static async create(
    engine: Engine,
    name: string,
    Labels: Record<string, string>,
  ): Promise<Network> {
    const { dockerode } = engine.container;
    // Fixed addresses need an explicit subnet, and only the engine knows which is free.
    const attempt = async (): Promise<Network> => {
      const probe = await dockerode.createNetwork({ Name: name, Labels });
      const subnets = (await probe.inspect()).IPAM?.Config?.map((it) => it.Subnet ?? '') ?? [];
      await probe.remove();
      const base = subnets.map((it) => it.replace(/\/.*/, '')).find((it) => isIPv4(it));
      if (!base) throw new ReproError('the container engine gives out no IPv4 subnet');
      const prefix = base.replace(/\.\d+$/, '');
      const Config = [{ Subnet: `${prefix}.0/24`, Gateway: `${prefix}.1` }];
      await dockerode.createNetwork({ Name: name, Labels, IPAM: { Driver: 'default', Config } });
      return new Network(name, prefix);
    };
    return pRetry(() => oneAtATime(attempt), {
      minTimeout: 50,
      maxTimeout: 1000,
      randomize: true,
      // Another run took the subnet in between.
      shouldRetry: ({ error }) => /overlap|already used/.test(error.message),
    });
  }

  ipOf(member: MemberName): string {
    const number = Number(member.slice(1));
    if (number <= MAX_MEMBERS) return `${this.prefix}.${number + 1}`;
    throw new ReproError(`a case in containers can have at most ${MAX_MEMBERS} members in all`);
  }

  /** Writes the files by which containers find each other, and says where they go. */
  async writeHosts(folder: string): Promise<Mount[]> {
    const members = Array.from({ length: MAX_MEMBERS }, (_, index) => `m${index + 1}`);
    const files = {
      hosts: [
        '127.0.0.1 localhost',
        // The harness's calls come from the gateway, and a peer port with TLS admits only a caller
        // whose address has a name in its certificate.
        `${this.prefix}.1 localhost`,
        ...members.map((member) => `${this.ipOf(member)} ${member}`),
      ],
      'nsswitch.conf': ['hosts: files'],
    };
    await mkdir(folder);
    return Promise.all(
      Object.entries(files).map(async ([name, lines]) => {
        await writeFile(join(folder, name), `${lines.join('\n')}\n`);
        return { source: join(folder, name), target: `/etc/${name}`, readOnly: true };
      }),
    );
  }
}
