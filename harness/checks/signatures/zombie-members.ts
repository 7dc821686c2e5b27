import type { Evidence, LogLine } from '../../model/evidence.ts';
import { describeFailure, type Failure } from '../../model/failure.ts';
import type { MemberEntry, MemberId } from '../../model/member.ts';
import type { MemberView, Observation } from '../../model/observation.ts';
import type { Match } from '../../model/verdict.ts';
import { unique } from '../../util/lists.ts';
import { and, count } from '../../util/wording.ts';
import { caught, includes, raftConfigurations, seenInLog } from '../in-log.ts';
import { violates } from '../invariants.ts';
import { latent, linesWith, type Signature, symptom, upstream } from '../signature.ts';
import { learnersForcedOut } from './learner-survives-force.ts';

export const zombieMembers: Signature = {
  bug: {
    id: 'zombie-members',
    title: 'Members that no longer exist come back from the v3 store',
    explanation:
      "The restore tool of 3.4 and earlier leaves the old cluster's members in the v3 store. " +
      'Releases that read their members from the v2 store never notice. 3.5.0 and 3.6 read them ' +
      'from the v3 store: they list the dead members, dial them, and wait for their versions.',
    issues: upstream('issues/13196', 'issues/20967'),
    affected:
      'Clusters restored with 3.4 or earlier. It shows on 3.5.0 and 3.6, and 3.5.1 to 3.5.25 hide it',
    fixed: '3.5.26',
    workarounds: ['Go to 3.6 by way of 3.5.26 or later.', 'Restore with etcdutl of 3.5 or later.'],
    matrix: 'zombie-members',
  },

  inLog,
  inStore: ({ file: member, store, roster }) =>
    zombieMembers.inRun({
      roster,
      views: [{ member, store }],
      earlier: [],
      failures: [],
      logs: [],
    }) ?? sharedAddresses(member, store),

  inRun(evidence) {
    const isZombie = zombieTest(evidence);
    const idsIn = (entries: MemberEntry[] = []): string[] =>
      entries.filter(isZombie).map((it) => it.id);
    const seen = evidence.views.map((view) => ({
      member: view.member,
      listed: idsIn(view.members).filter((id) => !isOutOfDate(view, id, evidence)),
      stored: idsIn(view.store),
    }));
    const ids = unique(seen.flatMap((it) => [...it.listed, ...it.stored])).sort();
    if (ids.length === 0) return undefined;

    const listers = seen.filter((it) => it.listed.length > 0).map((it) => it.member);
    const holders = seen.filter((it) => it.stored.length > 0).map((it) => it.member);
    const zombies = `${count(ids.length, 'member')} that ${ids.length > 1 ? 'do' : 'does'} not exist`;
    const stored = `The v3 store of ${and(holders)} holds ${zombies}`;
    const facts = [`No such member: ${and(ids)}.`];
    if (listers.length === 0) {
      const summary = `${stored}, which 3.6 would list`;
      return latent(summary, holders, { facts });
    }

    const explains = evidence.failures.filter(
      (it) => listers.includes(it.member ?? '') && follows(it),
    );
    const about = (pattern: RegExp) => (text: string) =>
      pattern.test(text) && ids.some((id) => text.includes(id));
    const probes = linesWith(
      evidence,
      about(/prober detected unhealthy status|health check for peer/),
    );
    const lookups = linesWith(evidence, about(/failed to get version|cannot get the version/));
    if (holders.length > 0) facts.push(`${stored}.`);
    if (probes.length > 0)
      facts.push('The members that list them keep probing their old addresses.');
    if (lookups.length > 0)
      facts.push('The leader waits for their versions, so the cluster version cannot rise.');
    facts.push(
      ...explains.filter((it) => it.kind !== 'invariant').map((it) => `${describeFailure(it)}.`),
    );
    const summary = `${and(listers)} listed ${zombies}`;
    return symptom(summary, listers, { facts, logs: [...probes, ...lookups], explains });
  },
};

function zombieTest(evidence: Evidence): (entry: MemberEntry) => boolean {
  const { roster, earlier, failures } = evidence;
  // Raft still has a learner that a forced start overlooked, so that is no zombie.
  const overlooked = learnersForcedOut(evidence);
  // An add that failed on one member may have gone through on others. That one is no zombie.
  const wasAdding = failures.some((it) => it.during === 'add' || it.during === 'start');
  const before = earlier
    .flatMap((it) => it.views)
    .flatMap((it) => [...(it.members ?? []), ...(it.store ?? [])]);
  const isHalfAdded = ({ id, name }: MemberEntry): boolean =>
    wasAdding && name === '' && !before.some((it) => it.id === id);
  return (entry) =>
    roster.length > 0 &&
    roster.every((it) => it.id !== undefined && it.id !== entry.id) &&
    !overlooked.includes(entry.id) &&
    !isHalfAdded(entry);
}

/** A member that restarts and finds no quorum may not have replayed the removal of a true peer. */
function isOutOfDate({ member, term }: MemberView, id: MemberId, { earlier }: Evidence): boolean {
  const werePeers = ({ roster }: Observation): boolean =>
    roster.some((it) => it.member === member) && roster.some((it) => it.id === id);
  return term === undefined && earlier.some(werePeers);
}

function follows(failure: Failure): boolean {
  const { during, text } = failure;
  if (during === 'remove-stranger') return text.endsWith('member not found');
  // The strict check counts them as members that are down.
  if (during === 'add' || during === 'remove') return text.endsWith('unhealthy cluster');
  return violates(failure, 'no-strangers');
}

/** etcd gives no two members one peer URL, so of two such records one is a zombie's. */
function sharedAddresses(file: string, store: MemberEntry[]): Match | undefined {
  const ids = store
    .filter((a) => store.some((b) => a !== b && a.peerUrls.some((url) => b.peerUrls.includes(url))))
    .map((it) => it.id);
  if (ids.length === 0) return undefined;
  const summary = `The v3 store of ${file} holds several members at one address, which 3.6 would list`;
  const facts = [`Each of ${and(ids)} shares a peer URL with another, so not all exist.`];
  return latent(summary, [file], { facts });
}

/** A zombie is a member that etcd loads or dials, and that raft has never heard of. */
function inLog(logs: LogLine[]): Match | undefined {
  const configurations = raftConfigurations(logs);
  const latest = configurations.at(-1);
  if (!latest) return undefined;
  // Until a member has replayed its log, raft may not have heard of a true member either.
  const hasCaughtUp = logs.some((it) => it.text.includes('published local member'));
  const loaded = hasCaughtUp ? caught(logs, /"recovered-remote-peer-id": ?"(\w+)"/) : [];
  const isWholeStart = logs.some((it) => it.text.includes('starting etcd server'));
  const dialled = caught(
    logs,
    /prober detected unhealthy status.*"remote-peer-id": ?"(\w+)"/,
  ).filter(({ line }) => line.number > latest.line.number && (hasCaughtUp || !isWholeStart));
  const removed = caught(logs, /"removed-remote-peer-id": ?"(\w+)"/).map((it) => it.value);
  const zombies = [...loaded, ...dialled].filter(
    ({ value }) => !removed.includes(value) && !configurations.some((it) => includes(it, value)),
  );
  const ids = unique(zombies.map((it) => it.value)).sort();
  if (ids.length === 0) return undefined;
  return seenInLog(
    `etcd deals with ${count(ids.length, 'member')} that raft does not have`,
    [`No such member: ${and(ids)}.`],
    [latest.line, ...ids.flatMap((id) => zombies.find((it) => it.value === id)?.line ?? [])],
  );
}
