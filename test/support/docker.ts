import { execa } from 'execa';

/** The lines that the engine's own client prints. */
export async function docker(...args: string[]) {
  return (await execa('docker', args, { lines: true })).stdout;
}

/** All containers, networks and volumes. The engine of .ci/with-docker starts with none. */
export async function leftInEngine() {
  const lists = await Promise.all([
    docker('ps', '--all', '--format={{.Names}}'),
    docker('network', 'ls', '--filter=type=custom', '--format={{.Name}}'),
    docker('volume', 'ls', '--quiet'),
  ]);
  return lists.flat();
}
