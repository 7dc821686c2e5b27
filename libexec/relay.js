// A SOCKS5 relay for the peer traffic of one cluster, run as a worker thread: raft's heartbeats must
// not wait for the harness. Each member calls out through a port of its own, which tells who calls.
import { Buffer } from 'node:buffer';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { parentPort } from 'node:worker_threads';

const LOOPBACK = '127.0.0.1';
const NO_LOGIN = Buffer.from([5, 0]);
/** @param {number} status 0 is success, 2 not allowed, and 5 connection refused. */
const reply = (status) => Buffer.from([5, status, 0, 1, 0, 0, 0, 0, 0, 0]);

/** The only ports that are ever dialled, and whose they are. @type {Map<number, string>} */
const owners = new Map();
/** Each link that is cut, as `FROM TO`. @type {Set<string>} */
let cuts = new Set();
/** @type {Set<{ link: string, caller: import('node:net').Socket }>} */
const tunnels = new Set();
/** How many calls each member has made to a peer. @type {Record<string, number>} */
const calls = {};

/**
 * Go sends each message of the handshake in one piece, and waits for the answer.
 * @param {string} member
 * @param {import('node:net').Socket} caller
 */
async function serve(member, caller) {
  await once(caller, 'data');
  caller.write(NO_LOGIN);
  const [request] = /** @type {[Buffer]} */ (await once(caller, 'data'));
  const port = request.readUInt16BE(request.length - 2);
  const owner =
    request.toString('latin1', 5, request.length - 2) === 'LOCALHOST' && owners.get(port);
  if (owner) calls[member] = (calls[member] ?? 0) + 1;
  if (!owner || cuts.has(`${member} ${owner}`)) return void caller.end(reply(2));

  const tunnel = { link: `${member} ${owner}`, caller };
  const peer = connect({ host: LOOPBACK, port, noDelay: true });
  tunnels.add(tunnel);
  caller.on('close', () => tunnels.delete(tunnel) && peer.destroy());
  const refuse = () => caller.end(reply(5));
  peer.on('error', refuse).on('connect', () => {
    peer.off('error', refuse).on('error', () => caller.destroy());
    caller.write(reply(0));
    caller.pipe(peer).pipe(caller);
  });
}

/** @type {Record<string, (argument: never) => unknown>} */
const COMMANDS = {
  /** @param {{ member: string, port: number }} proxy */
  async listen({ member, port }) {
    const server = createServer({ noDelay: true }, (caller) => {
      caller.on('error', () => undefined);
      serve(member, caller).catch(() => caller.destroy());
    });
    await once(server.listen(port, LOOPBACK), 'listening');
  },
  /** @param {{ member: string, port: number }} peer */
  allow: ({ member, port }) => void owners.set(port, member),
  /** @param {string[]} links */
  cut(links) {
    cuts = new Set(links);
    for (const { link, caller } of tunnels) if (cuts.has(link)) caller.destroy();
  },
  /** @param {string} member */
  calls: (member) => calls[member] ?? 0,
};

parentPort?.on('message', async ({ command, argument }) => {
  try {
    parentPort?.postMessage({ result: await COMMANDS[command]?.(/** @type {never} */ (argument)) });
  } catch (error) {
    parentPort?.postMessage({ error: String(error) });
  }
});
