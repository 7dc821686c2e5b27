import { createContainerRuntime } from '../../harness/runtime/container.ts';
import { CONTRACT_VERSIONS, keepsTheRuntimeContract } from '../support/runtime-contract.ts';

describe('the container runtime', () => {
  keepsTheRuntimeContract(async () => {
    const containers = await createContainerRuntime();
    const images = await Promise.all(CONTRACT_VERSIONS.map((it) => containers.image(it)));
    return containers.runtime((version) => images.find((it) => it.version === version)!);
  });
});
