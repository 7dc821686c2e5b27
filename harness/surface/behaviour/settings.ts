// Whether a setting takes effect, given as a flag, in the environment or in a file.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Cluster } from '../../engine/cluster.ts';
import { urlOf } from '../../etcd/client/endpoint.ts';
import { HttpPort } from '../../etcd/client/http.ts';
import { serverArguments } from '../../etcd/flags.ts';
import { spellingIn, takesFlag } from '../../model/version-table.ts';
import { CALL, readUntil } from '../cluster.ts';
import {
  answerTo,
  type Experiment,
  first,
  type Restart,
  restart,
  send,
  type Series,
} from './experiment.ts';
import { watch } from './watches.ts';

const FEW_OPERATIONS = 5;

function limitGiven(where: string, restartOf: (cluster: Cluster) => Promise<Restart>): Experiment {
  return {
    title: `the answer to a txn past a max-txn-ops that is given ${where}`,
    how: `Set max-txn-ops to ${FEW_OPERATIONS} ${where}, and send a txn of ${FEW_OPERATIONS + 1} ranges.`,
    async run(cluster) {
      await restart(cluster, first(cluster), await restartOf(cluster));
      const range = { request_range: { key: 'a' } };
      const success = Array.from({ length: FEW_OPERATIONS + 1 }, () => range);
      return answerTo(send(cluster, 'Txn', { success }));
    },
  };
}

/** With a file, etcd ignores every flag, so the file must also say where the member is. */
async function configFile(cluster: Cluster): Promise<Restart> {
  const path = join(cluster.site.folder, 'etcd.yaml');
  const flags = serverArguments(
    first(cluster).config({ flags: { 'max-txn-ops': `${FEW_OPERATIONS}` } }),
  );
  await writeFile(path, flags.map((it) => `${it.slice(2).replace('=', ': ')}\n`).join(''));
  return { flags: { 'config-file': path } };
}

/** An experiment on a member that is restarted with one flag, if its release has that. */
function withFlag(
  name: string,
  value: string,
  outcome: string,
  how: string,
  run: Experiment['run'],
): Experiment {
  return {
    title: `${outcome} with --${name}=${value}`,
    how: `Start etcd with --${name}=${value}, and ${how}.`,
    async run(cluster) {
      const { version = '' } = first(cluster);
      const spelling = spellingIn(version, name);
      if (!takesFlag(version, spelling)) return undefined;
      await restart(cluster, first(cluster), { flags: { [spelling]: value } });
      return run(cluster);
    },
  };
}

async function oldRevision(cluster: Cluster): Promise<string> {
  for (const value of ['1', '2']) await send(cluster, 'Put', { key: 'a', value });
  const read = () => answerTo(send(cluster, 'Range', { key: 'a', revision: 2 }));
  return readUntil(cluster, read, (it) => it !== 'success');
}

async function progress(cluster: Cluster): Promise<string> {
  const stream = await watch(cluster, { key: 'quiet', progress_notify: true });
  const reply = await stream.next().finally(() => stream.cancel());
  return reply && !reply.canceled ? 'a notification' : 'its end';
}

async function metricsPort(cluster: Cluster): Promise<string> {
  const { listen, dial } = await cluster.site.allocate(first(cluster).name);
  await restart(cluster, first(cluster), {
    flags: { 'listen-metrics-urls': urlOf(listen, false) },
  });
  const port = new HttpPort({ address: dial });
  const statusOf = (path: string): Promise<string> =>
    port.send(path, CALL).then(
      ({ status }) => String(status),
      () => 'no answer',
    );
  const statuses = async (): Promise<string> =>
    `${await statusOf('/metrics')} and ${await statusOf('/health')}`;
  return readUntil(cluster, statuses, (it) => it === '200 and 200').finally(() => port.close());
}

async function statusFor(cluster: Cluster, path: string, headers = {}): Promise<string> {
  return String((await first(cluster).connection.http.send(path, { ...CALL, headers })).status);
}

export const SETTINGS: Series = {
  experiments: [
    limitGiven('as a flag', () =>
      Promise.resolve({ flags: { 'max-txn-ops': `${FEW_OPERATIONS}` } }),
    ),
    limitGiven('in the environment', () =>
      Promise.resolve({ env: { ETCD_MAX_TXN_OPS: `${FEW_OPERATIONS}` } }),
    ),
    limitGiven('in a --config-file', configFile),
    withFlag('max-request-bytes', '10000', 'the answer to a large put', 'put 20 kB', (cluster) =>
      answerTo(send(cluster, 'Put', { key: 'a', value: { repeat: 'x', times: 20_000 } })),
    ),
    withFlag(
      'auto-compaction-retention',
      '1s',
      'the answer to a read at an old revision',
      'read a key at a revision that is some seconds old',
      oldRevision,
    ),
    withFlag(
      'watch-progress-notify-interval',
      '200ms',
      'the first message on an idle watch',
      'open a watch with progress_notify',
      progress,
    ),
    withFlag(
      'enable-pprof',
      'true',
      'the HTTP status of /debug/pprof/cmdline',
      'get that route',
      (it) => statusFor(it, '/debug/pprof/cmdline'),
    ),
    withFlag(
      'host-whitelist',
      '127.0.0.1',
      'the HTTP status for another host',
      'get /version with the header Host: other',
      (it) => statusFor(it, '/version', { host: 'other' }),
    ),
    {
      title: 'the HTTP status of /metrics and /health on a port of their own',
      how: 'Start etcd with --listen-metrics-urls, and get both routes there.',
      run: metricsPort,
    },
  ],
};
