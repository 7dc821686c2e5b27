import { randomInt } from 'node:crypto';
import { createServer, type Server } from 'node:net';
import pLimit from 'p-limit';
import { ReproError } from '../util/errors.ts';

export const LOOPBACK = '127.0.0.1';

// Five digits each, so they sort the same as text; below the ports that systems give to outgoing
// connections, and below Kubernetes' node ports.
const FIRST_PORT = 14_000;
const BLOCK_SIZE = 100;
const BLOCKS = 160;

function bind(port: number): Promise<Server | undefined> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy()).unref();
    server.once('error', () => resolve(undefined));
    server.listen({ host: LOOPBACK, port }, () => resolve(server));
  });
}

function release(server: Server): Promise<unknown> {
  return new Promise((resolve) => server.close(resolve));
}

export async function isFree(port: number): Promise<boolean> {
  const server = await bind(port);
  if (server) await release(server);
  return server !== undefined;
}

/**
 * Loopback ports for one cluster, in rising order. They come from blocks, and listening on a
 * block's first port claims it: a lock that every run on the machine sees, and that dies with us.
 */
export class Ports {
  private readonly claims: Server[] = [];
  private last = 0;
  private readonly inTurn = pLimit(1);

  next(): Promise<number> {
    return this.inTurn(() => this.findNext());
  }

  async close(): Promise<void> {
    await Promise.all(this.claims.splice(0).map(release));
  }

  private async findNext(): Promise<number> {
    // The lower half, to leave room for the further blocks of a long case.
    if (this.last === 0) this.last = FIRST_PORT + randomInt(BLOCKS / 2) * BLOCK_SIZE - 1;
    while (++this.last < FIRST_PORT + BLOCKS * BLOCK_SIZE) {
      if (this.last % BLOCK_SIZE === 0) await this.claimBlock();
      else if (await isFree(this.last)) return this.last;
    }
    throw new ReproError(`no loopback port is free from ${FIRST_PORT} to ${this.last}`);
  }

  private async claimBlock(): Promise<void> {
    const claim = await bind(this.last);
    if (claim) this.claims.push(claim);
    else this.last += BLOCK_SIZE - 1;
  }
}
