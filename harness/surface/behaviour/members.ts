// What a learner refuses, which changes of membership are refused, and what is left without a quorum.
import { setTimeout as delay } from 'node:timers/promises';
import { start } from '../../engine/actions/lifecycle.ts';
import { add } from '../../engine/actions/membership.ts';
import type { Cluster } from '../../engine/cluster.ts';
import { askStatus, awaitAgreement } from '../../engine/conditions.ts';
import type { Member } from '../../engine/member.ts';
import { urlOf } from '../../etcd/client/endpoint.ts';
import { EtcdError } from '../../etcd/client/errors.ts';
import { type Body, showDatum } from '../../model/api/body.ts';
import type { RpcName } from '../../model/api/rpcs.ts';
import { idToDecimal } from '../../model/member.ts';
import { CALL } from '../cluster.ts';
import {
  after,
  answerTo,
  comesTrue,
  type Experiment,
  first,
  send,
  type Series,
} from './experiment.ts';
import { gauge, probe, type Probed, readGauge } from './probes.ts';

const second = (cluster: Cluster): Member => cluster.member('m2');
const idOf = (member: Member): string => idToDecimal(member.knownId);

/** If etcd takes this URL, it dials a port that is ours and that nobody listens on. */
async function spareUrl({ site }: Cluster): Promise<string> {
  return urlOf((await site.allocate('spare', 'peer')).advertise, false);
}

function change(
  what: string,
  rpc: RpcName,
  bodyOf: (cluster: Cluster) => Body | Promise<Body>,
): Experiment {
  return {
    title: `the answer to ${what}`,
    how: `In a cluster of one voter and one learner, ask for ${what}.`,
    async run(cluster) {
      // Before 3.6, raft silently drops a change of membership that comes right after another.
      await send(cluster, 'Put', { key: 'between' });
      return answerTo(send(cluster, rpc, await bodyOf(cluster)));
    },
  };
}

function callOnLearner(rpc: RpcName, body: Body): Experiment {
  return {
    title: `a learner's answer to ${rpc} ${showDatum(body)}`,
    how: `Start a learner, and send it ${rpc} ${showDatum(body)}.`,
    run: (cluster) => answerTo(second(cluster).client.send(rpc, body, CALL.timeoutMs)),
  };
}

const LEARNER: Probed = { state: 'on a learner', how: 'Start a learner', member: second };
const LEADER: Probed = { state: 'on the leader', how: 'Start a cluster of one' };

export const LEARNERS: Series = {
  experiments: [
    after(
      (cluster) => add(cluster, { do: 'add', member: 'm2', learner: true, via: 'm1' }),
      change('the promotion of a learner that has not started', 'MemberPromote', (it) => ({
        ID: idOf(second(it)),
      })),
    ),
    change('the promotion of a voter', 'MemberPromote', (it) => ({ ID: idOf(first(it)) })),
    change('a second learner', 'MemberAdd', async (it) => ({
      peerURLs: [await spareUrl(it)],
      isLearner: true,
    })),
    after(
      (it) => start(it, { do: 'start', member: 'm2', version: first(it).version ?? '', flags: {} }),
      callOnLearner('Put', { key: 'a' }),
    ),
    callOnLearner('Range', { key: 'a' }),
    callOnLearner('Range', { key: 'a', serializable: true }),
    probe(LEARNER, '/readyz/non_learner', 503),
    gauge(LEARNER, 'etcd_server_is_learner', 1),
    gauge(LEARNER, 'etcd_server_is_leader', 0),
    gauge(LEADER, 'etcd_server_is_leader', 1),
    {
      title: 'the role that a learner gives in its status',
      how: 'Start a learner, and send it Status.',
      async run(cluster: Cluster): Promise<string> {
        const { isLearner } = await second(cluster).client.send('Status', {}, CALL.timeoutMs);
        return isLearner ? 'learner' : 'voter';
      },
    },
    change('a transfer of leadership to a learner', 'MoveLeader', (it) => ({
      targetID: idOf(second(it)),
    })),
    change("a move to another member's peer URL", 'MemberUpdate', (it) => ({
      ID: idOf(second(it)),
      peerURLs: first(it).peerUrls,
    })),
    change("a voter with another member's peer URL", 'MemberAdd', (it) => ({
      peerURLs: first(it).peerUrls,
    })),
  ],
};

/** Until a member has been connected to its peers for this long, it refuses every change. */
const HEALTH_INTERVAL_MS = 5000;

async function loseThird(cluster: Cluster): Promise<void> {
  const awaitPeers = (peers: number): Promise<unknown> =>
    readGauge(cluster, first(cluster), 'etcd_network_active_peers', peers);
  await awaitPeers(2);
  await delay(HEALTH_INTERVAL_MS, undefined, { signal: cluster.signal });
  await cluster.member('m3').end('killed');
  await awaitAgreement(cluster);
  await awaitPeers(1);
}

async function loseQuorum(cluster: Cluster): Promise<void> {
  await second(cluster).end('killed');
  await comesTrue(cluster, async () => (await askStatus(first(cluster))).leader === undefined);
}

const ONE_DOWN = 'Start three members, wait 5 s, kill the third';
const ALONE: Probed = { state: 'without a quorum', how: 'Start three members, kill two' };

/** A member that needs no quorum for a call answers it far sooner than this. */
const BRIEF_MS = 500;

function callWithoutQuorum(rpc: RpcName, body: Body): Experiment {
  return {
    title: `the fate of ${rpc} ${showDatum(body)} without a quorum`,
    how: `${ALONE.how}, and send ${rpc} ${showDatum(body)}.`,
    async run(cluster) {
      try {
        await first(cluster).client.send(rpc, body, BRIEF_MS);
        return 'served';
      } catch (error) {
        if (error instanceof EtcdError) return 'not served';
        throw error;
      }
    },
  };
}

export const QUORUM: Series = {
  cluster: () => ({ size: 3, flags: { 'strict-reconfig-check': 'true' } }),
  experiments: [
    after(loseThird, {
      title: 'the answer to a removal that would cost the quorum',
      how: `${ONE_DOWN}, and ask the first to remove the second.`,
      run: (cluster) => answerTo(send(cluster, 'MemberRemove', { ID: idOf(second(cluster)) })),
    }),
    {
      title: 'the answer to a new voter while a member is down',
      how: `${ONE_DOWN}, and add a fourth.`,
      run: async (it) => answerTo(send(it, 'MemberAdd', { peerURLs: [await spareUrl(it)] })),
    },
    after(loseQuorum, gauge(ALONE, 'etcd_server_has_leader', 0)),
    gauge(ALONE, 'etcd_server_is_leader', 0),
    probe(ALONE, '/health', 503),
    probe(ALONE, '/health?serializable=true', 200),
    probe(ALONE, '/livez', 200),
    probe(ALONE, '/readyz', 503),
    {
      title: 'the answer to a serializable read without a quorum',
      how: `${ALONE.how}, and send Range { key: a, serializable: true }.`,
      run: (cluster) => answerTo(send(cluster, 'Range', { key: 'a', serializable: true })),
    },
    callWithoutQuorum('Range', { key: 'a' }),
    callWithoutQuorum('Txn', { success: [{ request_range: { key: 'a' } }] }),
    callWithoutQuorum('Put', { key: 'a' }),
    {
      title: 'the HTTP status of a read that requires a leader, without a quorum',
      how: `${ALONE.how}, and send a serializable read with the metadata hasleader: true.`,
      async run(cluster: Cluster): Promise<string> {
        const { status } = await first(cluster).connection.http.send('/v3/kv/range', {
          ...CALL,
          method: 'POST',
          headers: { 'grpc-metadata-hasleader': 'true' },
          body: JSON.stringify({ key: btoa('a'), serializable: true }),
        });
        return String(status);
      },
    },
  ],
};
