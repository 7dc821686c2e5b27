import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../model/errors.ts';
import { unpackPrograms } from '../archive.ts';
import { writeAtomically } from '../cache.ts';
import { Downloader } from '../download.ts';
import { sha256Of } from '../identify.ts';
import {
  type Delivery,
  type Order,
  type Source,
  type Surroundings,
  Untrustworthy,
} from '../source.ts';
import { archiveName, checksumOf, hasChecksums, releaseFolders } from '../upstream.ts';

const UNVERIFIED =
  'Its archive is unverified: upstream published no checksum for this release. ' +
  'The hash was pinned on first use.';

/** Upstream's own archive, or a mirror's copy of it. */
export function releaseSource(surroundings: Surroundings): Source {
  const downloader = new Downloader(surroundings);

  async function published(folder: URL, name: string, scratch: string): Promise<string> {
    const file = join(scratch, 'SHA256SUMS');
    await downloader.save(new URL('SHA256SUMS', folder), file);
    const sum = checksumOf(name, await readFile(file, 'utf8'));
    if (!sum) throw new Error(`the SHA256SUMS at ${folder.host} does not list ${name}`);
    return sum;
  }

  async function fetchFrom(folder: URL, name: string, order: Order): Promise<Delivery> {
    const { version, scratch, into, say } = order;
    const archive = join(scratch, name);
    const pin = join(surroundings.cache, 'pins', `${name}.sha256`);
    const verifiable = hasChecksums(version);
    const expected = verifiable
      ? await published(folder, name, scratch)
      : checksumOf(name, await readFile(pin, 'utf8').catch(() => ''));
    await downloader.save(new URL(name, folder), archive, byFifths(folder.host, say));
    const actual = await sha256Of(archive);
    if (expected !== undefined && actual !== expected) {
      throw new Untrustworthy(
        `WRONG CHECKSUM: ${name} from ${folder.host} is damaged or has been tampered with.\n` +
          `  expected ${expected} (${verifiable ? 'SHA256SUMS' : `pinned in ${pin}`})\n` +
          `  received ${actual}\n` +
          'Nothing of it was kept or run. Check the mirror or proxy, or leave `release` out of ' +
          'ETCDREPRO_SOURCES.',
      );
    }
    await unpackPrograms(archive, into, surroundings.signal);
    if (verifiable) return {};
    return { caveat: UNVERIFIED, onAccepted: () => writeAtomically(pin, `${actual}  ${name}\n`) };
  }

  return async (order) => {
    const name = archiveName(order.version);
    const reasons: string[] = [];
    order.say('looking for the release archive');
    for (const folder of releaseFolders(order.version, surroundings.env.ETCDREPRO_MIRROR)) {
      try {
        return await fetchFrom(folder, name, order);
      } catch (error) {
        if (error instanceof Untrustworthy || surroundings.signal.aborted) throw error;
        reasons.push(messageOf(error));
      }
    }
    throw new Error(reasons.join('; '));
  };
}

/** Reports a download in a few steps, since each may become a line of a CI log. */
function byFifths(host: string, say: Order['say']) {
  let said = '';
  return (received: number, total: number | undefined): void => {
    const amount = total
      ? `${Math.floor((received / total) * 5) * 20}% of ${(total / 1e6).toFixed(1)} MB`
      : `${Math.floor(received / 5e6) * 5} MB`;
    if (amount !== said) say(`downloading from ${host}: ${amount}`);
    said = amount;
  };
}
