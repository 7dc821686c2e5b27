import { atLeast, type Version } from '../model/version.ts';
import { ReproError } from '../util/errors.ts';

const UPSTREAM = [
  'https://github.com/etcd-io/etcd/releases/download',
  'https://storage.googleapis.com/etcd',
];

const FIRST_WITH_CHECKSUMS = '3.4.2';

/** The first release with an archive for each platform, by Node's names, and etcd's name for it. */
const PLATFORMS: Partial<Record<string, { suffix: string; first: Version; otherwise?: string }>> = {
  'linux-x64': { suffix: 'linux-amd64.tar.gz', first: '3.0.0' },
  'linux-arm64': { suffix: 'linux-arm64.tar.gz', first: '3.2.0' },
  'darwin-x64': { suffix: 'darwin-amd64.zip', first: '3.0.0' },
  // Rosetta runs the older ones.
  'darwin-arm64': { suffix: 'darwin-arm64.zip', first: '3.5.5', otherwise: 'darwin-x64' },
};

export function archiveName(
  version: Version,
  platform = `${process.platform}-${process.arch}`,
): string {
  const known = PLATFORMS[platform];
  if (known && atLeast(version, known.first)) return `etcd-v${version}-${known.suffix}`;
  if (known?.otherwise) return archiveName(version, known.otherwise);
  throw new Error(`upstream has no archive of ${version} for ${platform}`);
}

export function hasChecksums(version: Version): boolean {
  return atLeast(version, FIRST_WITH_CHECKSUMS);
}

/** The folders that hold a release's files, in the order to try them. */
export function releaseFolders(version: Version, mirror: string | undefined): URL[] {
  if (mirror && !(/^https?:\/\//.test(mirror) && URL.canParse(mirror))) {
    throw new ReproError('ETCDREPRO_MIRROR is not an http:// or https:// URL');
  }
  const bases = mirror ? [mirror.replace(/\/+$/, '')] : UPSTREAM;
  return bases.map((base) => new URL(`${base}/v${version}/`));
}

/** Finds a file's hash in the output of `sha256sum`. */
export function checksumOf(name: string, sums: string): string | undefined {
  const rows = [...sums.matchAll(/^\uFEFF?([0-9a-f]{64}) +\*?(?:\S*\/)?(\S+)\s*$/gim)];
  return rows.find((row) => row[2] === name)?.[1]?.toLowerCase();
}
