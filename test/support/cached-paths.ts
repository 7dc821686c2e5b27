// Prints `VERSION PATH` for each version given, having filled the cache. For .ci/with-docker.
import { createReleases } from '../../harness/releases/releases.ts';

const releases = createReleases({ onProgress: (it) => console.error(`${it.subject}: ${it.text}`) });
for (const version of process.argv.slice(2))
  console.log(version, (await releases.get(version)).path);
