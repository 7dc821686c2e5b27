import { createReleases } from '../../harness/releases/releases.ts';
import { processRuntime } from '../../harness/runtime/process.ts';
import { CONTRACT_VERSIONS, keepsTheRuntimeContract } from '../support/runtime-contract.ts';

describe('the process runtime', () => {
  keepsTheRuntimeContract(async () => {
    const releases = createReleases();
    const binaries = await Promise.all(CONTRACT_VERSIONS.map((it) => releases.get(it)));
    return processRuntime((version) => binaries.find((it) => it.version === version)!.path);
  });
});
