// Runs one member in a container, prints its site's folder, and waits to be killed.
import { createContainerRuntime } from '../../harness/runtime/container.ts';
import { layOut } from './runtime-contract.ts';

const containers = await createContainerRuntime();
const image = await containers.image('3.5.21');
const site = await containers.runtime(() => image).open();
const [member] = await layOut(site, ['m1']);
const running = await member.launch();
console.log(site.folder);
await running.exited;
