import { once } from 'node:events';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import type { Program } from '../model/binary.ts';
import { messageOf } from '../util/errors.ts';
import { LOOPBACK, Ports } from './ports.ts';
import { Processes } from './processes.ts';
import { PortTaken } from './runtime.ts';

/** Where one cluster's real clients run: on this machine, whatever runs the members. */
export class ClientHost {
  readonly processes = new Processes();
  readonly ports = new Ports();
  private readonly servers: Server[] = [];
  private readonly sockets = new Set<Socket>();

  /** The programs are those that were fetched for the clients, with their paths. */
  constructor(readonly programs: Partial<Record<Program, string>>) {}

  /** A new `host:port` that passes each connection on to the target of that moment, if there is one. */
  async forward(target: () => string | undefined): Promise<string> {
    const server = createServer({ noDelay: true }, (client) => {
      const port = Number(target()?.split(':')[1]);
      if (!port) return void client.destroy();
      this.sockets.add(client);
      const member = connect({ host: LOOPBACK, port, noDelay: true });
      pipeline(client, member, client, () => {
        for (const it of [client, member]) it.destroy();
        this.sockets.delete(client);
      });
    }).unref();
    this.servers.push(server);
    const port = await this.ports.next();
    await once(server.listen({ host: LOOPBACK, port }), 'listening').catch((error: unknown) => {
      throw new PortTaken(messageOf(error));
    });
    return `${LOOPBACK}:${port}`;
  }

  async close(): Promise<void> {
    await this.processes.close();
    for (const server of this.servers) server.close();
    for (const socket of this.sockets) socket.destroy();
    await this.ports.close();
  }
}
