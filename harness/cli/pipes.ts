import { spawn } from 'node:child_process';
import { fstatSync, writeSync } from 'node:fs';
import { codeOf } from '../util/errors.ts';

const LOOK_EVERY_MS = 250;

/** Calls back when nobody reads this output any more, without waiting for our next write to fail. */
export function whenUnread(stream: NodeJS.WriteStream & { fd: number }, then: () => void): void {
  stream.on('error', then);
  const kind = fstatSync(stream.fd);
  if (kind.isSocket()) watchSocket(stream.fd, then);
  if (kind.isFIFO()) watchPipe(stream.fd, then);
}

/** A socket that has no reader refuses even an empty write. */
function watchSocket(descriptor: number, then: () => void): void {
  setInterval(() => {
    try {
      writeSync(descriptor, '');
    } catch (error) {
      if (codeOf(error) === 'EPIPE') then();
    }
  }, LOOK_EVERY_MS).unref();
}

/**
 * Only `poll` tells of a pipe, and Node has no way to call it. GNU tail does, and dies of SIGPIPE.
 * Any other tail refuses `--pid`, which leaves it to our next write.
 */
function watchPipe(descriptor: number, then: () => void): void {
  const args = ['-f', `--pid=${process.pid}`, `--sleep-interval=${LOOK_EVERY_MS / 1000}`];
  const tail = spawn('tail', [...args, '/dev/null'], { stdio: ['ignore', descriptor, 'ignore'] });
  tail.on('error', () => undefined).unref();
  tail.on('exit', (_, signal) => signal === 'SIGPIPE' && then());
  process.on('exit', () => tail.kill());
}
