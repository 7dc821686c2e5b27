// kube-apiserver, from the same kinds of source as etcd.
import { chmod, copyFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';
import { KUBE_APISERVER } from '../../model/client.ts';
import { hashOf } from '../../util/hash.ts';
import { unpackPrograms } from '../archive.ts';
import { CONDA_CAVEAT, installFromCondaForge } from '../conda-forge.ts';
import { Downloader, progressReporter } from '../download.ts';
import { type FetchContext, type FetchRequest, type Source, wrongChecksum } from '../source.ts';
import { mirrorIn } from '../upstream.ts';

const UPSTREAM = 'https://dl.k8s.io/release';
const ENVTEST = 'https://github.com/kubernetes-sigs/controller-tools/releases/download';
const ENVTEST_INDEX = 'https://raw.githubusercontent.com/kubernetes-sigs/controller-tools/HEAD';

const Index = z.object({
  releases: z.record(z.string(), z.record(z.string(), z.object({ hash: z.string() }))),
});

/** Upstream builds servers for Linux only. For macOS, its envtest project does. */
export function kubernetesReleaseSource(
  context: FetchContext,
  platform = process.platform,
): Source {
  const downloader = new Downloader(context);
  const arch = process.arch === 'x64' ? 'amd64' : process.arch;
  const urlOf = (base: string, path: string): URL =>
    new URL(`${mirrorIn(context.env, 'ETCDREPRO_KUBERNETES_MIRROR') ?? base}/${path}`);

  async function textAt(url: URL, { scratch }: FetchRequest): Promise<string> {
    await downloader.save(url, join(scratch, 'text'));
    return readFile(join(scratch, 'text'), 'utf8');
  }

  async function saveChecked(url: URL, file: string, expected: string, { say }: FetchRequest) {
    await downloader.save(url, file, progressReporter(url.host, say));
    const actual = await hashOf(file, expected.length > 64 ? 'sha512' : 'sha256');
    if (actual !== expected) throw wrongChecksum(url, `${expected} (as published)`, actual);
  }

  async function forLinux(request: FetchRequest): Promise<void> {
    const path = `v${request.version}/bin/linux/${arch}/${KUBE_APISERVER}`;
    const sum = await textAt(urlOf(UPSTREAM, `${path}.sha256`), request);
    const [expected] = /^[0-9a-f]{64}\b/.exec(sum) ?? [];
    if (!expected) throw new Error(`${path}.sha256 holds no checksum`);
    const file = join(request.into, KUBE_APISERVER);
    await saveChecked(urlOf(UPSTREAM, path), file, expected, request);
    await chmod(file, 0o755);
  }

  async function fromEnvtest(request: FetchRequest): Promise<void> {
    const { version, scratch, into } = request;
    const name = `envtest-v${version}-${platform}-${arch}.tar.gz`;
    const index = await textAt(urlOf(ENVTEST_INDEX, 'envtest-releases.yaml'), request);
    const { releases = {} } = Index.safeParse(parse(index)).data ?? {};
    const expected = releases[`v${version}`]?.[name]?.hash;
    if (!expected)
      throw new Error(
        `envtest has no ${name}. It has ${Object.keys(releases).sort().slice(-8).join(', ')}`,
      );
    await saveChecked(
      urlOf(ENVTEST, `envtest-v${version}/${name}`),
      join(scratch, name),
      expected,
      request,
    );
    await unpackPrograms(join(scratch, name), into, context.signal, {
      programs: [KUBE_APISERVER],
      depth: 3,
    });
  }

  return async (request) => {
    request.say('looking for the release');
    await (platform === 'linux' ? forLinux : fromEnvtest)(request);
    return {};
  };
}

export function kubernetesCondaSource(context: FetchContext): Source {
  return async ({ version, into, scratch, say }) => {
    say('installing from conda-forge');
    // The program is static, and its package would pull in all that a node needs.
    const bin = await installFromCondaForge(`kubernetes-server==${version}`, scratch, context, [
      '--no-deps',
    ]);
    await copyFile(join(bin, KUBE_APISERVER), join(into, KUBE_APISERVER));
    return { caveat: CONDA_CAVEAT };
  };
}
