import type { Version } from '../model/version.ts';
import { type Feature, has } from '../model/version-table.ts';
import { ReproError } from '../util/errors.ts';

const UPSTREAM = [
  'https://github.com/etcd-io/etcd/releases/download',
  'https://storage.googleapis.com/etcd',
];

/** etcd's name for each of Node's platforms. */
const PLATFORMS: Partial<Record<string, { suffix: string; needs?: Feature; otherwise?: string }>> =
  {
    'linux-x64': { suffix: 'linux-amd64.tar.gz' },
    'linux-arm64': { suffix: 'linux-arm64.tar.gz', needs: 'linuxArmArchive' },
    'darwin-x64': { suffix: 'darwin-amd64.zip' },
    // Rosetta runs the older ones.
    'darwin-arm64': { suffix: 'darwin-arm64.zip', needs: 'macArmArchive', otherwise: 'darwin-x64' },
  };

export function archiveName(
  version: Version,
  platform = `${process.platform}-${process.arch}`,
): string {
  const known = PLATFORMS[platform];
  if (known && (!known.needs || has(version, known.needs)))
    return `etcd-v${version}-${known.suffix}`;
  if (known?.otherwise) return archiveName(version, known.otherwise);
  throw new Error(`upstream has no archive of ${version} for ${platform}`);
}

export function hasChecksums(version: Version): boolean {
  return has(version, 'checksums');
}

/** The URL that a variable holds, if it is set, with no slash at its end. */
export function mirrorIn(env: NodeJS.ProcessEnv, variable: string): string | undefined {
  const mirror = env[variable];
  if (!mirror) return undefined;
  if (/^https?:\/\//.test(mirror) && URL.canParse(mirror)) return mirror.replace(/\/+$/, '');
  throw new ReproError(`${variable} is not an http:// or https:// URL`);
}

/** The folders that hold a release's files, in the order to try them. */
export function releaseFolders(version: Version, mirror: string | undefined): URL[] {
  const base = mirrorIn({ ETCDREPRO_MIRROR: mirror }, 'ETCDREPRO_MIRROR');
  return (base ? [base] : UPSTREAM).map((base) => new URL(`${base}/v${version}/`));
}

/** Finds a file's hash in the output of `sha256sum`. */
export function checksumOf(name: string, sums: string): string | undefined {
  const rows = [...sums.matchAll(/^\uFEFF?([0-9a-f]{64}) +\*?(?:\S*\/)?(\S+)\s*$/gim)];
  return rows.find((row) => row[2] === name)?.[1]?.toLowerCase();
}
