import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { NO_ANSWER, REFERENCE } from '../../model/exchange.ts';
import { compareVersions } from '../../model/version.ts';
import { request, SEED } from '../../requests/state.ts';
import { ClientHost } from '../../runtime/client-host.ts';
import { Cluster, type Handler } from '../cluster.ts';
import type { Comparison } from '../comparison/comparison.ts';
import { Pair, revisionOf } from '../comparison/pair.ts';
import { compareRound } from '../comparison/round.ts';
import { Side } from '../comparison/side.ts';
import { awaitAgreement } from '../conditions.ts';
import { RetryableError, StepFailure } from '../errors.ts';
import type { Member } from '../member.ts';
import { apiCall } from './api-call.ts';
import { enableAuth } from './auth.ts';
import { bootstrap } from './lifecycle.ts';

/** Kept apart from the clusters, since a comparison is itself made of two. */
const COMPARISONS = new WeakMap<Cluster, Comparison>();

/** Starts a reference in place of the last one, and gives it the seeded state. */
export const startReference: Handler<'start-reference'> = async (
  cluster,
  { launch, seedsCluster },
) => {
  const earlier = COMPARISONS.get(cluster);
  await cluster.reference?.close();
  const reference = new Side((cluster.reference = referenceBeside(cluster)));
  const tested = earlier?.pair.tested ?? new Side(cluster);
  const pair = new Pair(reference, tested);
  const { unknowns = 0, seen = new Set<string>() } = earlier ?? {};
  COMPARISONS.set(cluster, { cluster, pair, scratch: 'nothing', seen, unknowns });

  await rm(join(cluster.site.folder, REFERENCE), { recursive: true, force: true });
  await bootstrap(reference.cluster, {
    do: 'found',
    initialMembers: [REFERENCE],
    launches: [launch],
  });
  await cluster.whileQuiet(() => Promise.all([seed(reference), seedsCluster && seed(tested)]));
  await awaitAgreement(cluster);
};

/** A cluster of its own on the same site. Nothing of it is recorded but its replies, and its exit. */
function referenceBeside(cluster: Cluster): Cluster {
  const { settings, site, certificates } = cluster;
  const silent = { event: () => undefined, log: () => undefined };
  const reference = new Cluster(settings, site, new ClientHost({}), silent, certificates);
  reference.signal.addEventListener('abort', () => {
    for (const exit of reference.unexpectedExits) cluster.interrupt(exit);
  });
  return reference;
}

async function seed(side: Side): Promise<void> {
  // An older member's form of a new user is the one that every member understands.
  const via = side.voters.toSorted((a, b) =>
    compareVersions(a.version ?? '', b.version ?? ''),
  )[0] as Member;
  side.forgetProgress();
  side.offsets.seeded =
    revisionOf(await side.sendUntilAnswered(via, request('Range', { key: '/' }))) - 1;
  for (const it of SEED) {
    const { refused, status } = await side.send(via, it);
    if (refused === undefined) continue;
    const message = refused as string;
    if (status === NO_ANSWER)
      throw new RetryableError(`a write of the seeded state got no answer (${message})`);
    throw new StepFailure('refused', `${it.rpc}: ${message}`, via.name, { message });
  }
}

export const compare: Handler<'compare'> = async (cluster, action) => {
  const comparison = COMPARISONS.get(cluster);
  if (!comparison) throw new Error('the plan compares before it has started a reference');
  const { reference, tested } = comparison.pair;
  await matchAuth(cluster, reference.cluster);
  await cluster.whileQuiet(async () => {
    await awaitAgreement(cluster);
    tested.forgetProgress();
    const blameLatest = (): void => {
      const { latest } = comparison.pair;
      if (latest) cluster.emit({ type: 'last-request', ...latest });
    };
    cluster.signal.addEventListener('abort', blameLatest);
    await compareRound(comparison, action);
    cluster.signal.removeEventListener('abort', blameLatest);
    cluster.compactedAt = Math.max(
      cluster.compactedAt,
      comparison.pair.compacted + tested.offsets.scratch,
    );
    await awaitAgreement(cluster);
  });
};

/** Steps go to the cluster alone, but whether authentication is on changes every reply. */
async function matchAuth({ login }: Cluster, reference: Cluster): Promise<void> {
  if (login && !reference.login)
    await enableAuth(reference, { do: 'enable-auth', member: REFERENCE });
  if (!login && reference.login)
    await apiCall(reference, { do: 'call', rpc: 'AuthDisable', member: REFERENCE });
}
