// What probes and alerts read of a member.
import type { Cluster } from '../../engine/cluster.ts';
import type { Member } from '../../engine/member.ts';
import { CALL, readUntil } from '../cluster.ts';
import { scrape } from '../metrics.ts';
import { type Experiment, first } from './experiment.ts';

const NOT_FOUND = 404;

/** A member, and how a sentence says what state it is in. */
export interface Probed {
  state: string;
  /** What a reader would do to bring the state about. */
  how: string;
  member?: (cluster: Cluster) => Member;
}

/** A probe may lag behind the state, or time out on a busy machine, so its usual answer is waited for. */
export function probe(
  { state, how, member = first }: Probed,
  path: string,
  usual: number,
): Experiment {
  return {
    title: `the HTTP status of ${path} ${state}`,
    how: `${how}, and get ${path}.`,
    async run(cluster) {
      const ask = async () => (await member(cluster).connection.http.send(path, CALL)).status;
      const status = await readUntil(cluster, ask, (it) => it === usual || it === NOT_FOUND);
      return status === NOT_FOUND ? undefined : String(status);
    },
  };
}

export async function readGauge(
  cluster: Cluster,
  member: Member,
  name: string,
  usual: number,
): Promise<string | undefined> {
  const ask = async () => (await scrape(member)).get(name)?.total;
  return (await readUntil(cluster, ask, (it = usual) => it === usual))?.toString();
}

export function gauge(
  { state, how, member = first }: Probed,
  name: string,
  usual: number,
): Experiment {
  return {
    title: `the value of ${name} ${state}`,
    how: `${how}, and get /metrics.`,
    run: (cluster) => readGauge(cluster, member(cluster), name, usual),
  };
}
