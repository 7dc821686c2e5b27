import { RPCS } from '../model/api/rpcs.ts';
import { mapMembers } from '../model/api/written.ts';
import { A_COMPACTION, type Request, REQUESTS, termsOf } from '../model/steps/requests.ts';
import { has, versionsWith } from '../model/version-table.ts';
import { type Draft, Unplannable } from './draft.ts';
import { resolveEvenIfRemoved, resolveVia } from './roles.ts';

export function planRequest(draft: Draft, request: Request): void {
  const what = `\`${request.do}\``;
  const contact = resolveVia(draft, request.via) ?? draft.contact();
  const { member, version } = contact;
  const { feature, uses = [], makes = [], leaves = {}, instead } = termsOf(request);
  const { made, isFull, isCompacted } = draft.stored;
  const known = isCompacted ? [...made, A_COMPACTION] : made;

  // Only the member that takes the call is asked for: what it does to older ones is worth a test.
  if (feature && !has(version, feature)) {
    throw new Unplannable(
      `${what} needs etcd ${versionsWith(feature)}, and ${member} runs ${version}`,
    );
  }
  if (instead)
    throw new Unplannable(
      `this ${what} needs \`refused\`: to make the change, use the step \`${instead}\``,
    );
  const missing = uses.find((it) => it && !known.includes(it));
  if (missing) throw new Unplannable(`${what} needs ${missing}, which no earlier step has set up`);
  // An earlier `call` may have deleted it again, which the plan does not follow.
  const repeated = request.do !== 'call' && makes.find((it) => made.includes(it));
  if (repeated) throw new Unplannable(`an earlier step has set up ${repeated} already`);

  const takenElsewhere = contact.learner ? 'voter-or-learner' : 'voter-cut-off-too';
  if (contact.startedCutOff || REQUESTS[request.do].traits.needs !== takenElsewhere)
    draft.warnUnlessVoter(what, contact);

  draft.store({
    made: [...made, ...makes],
    isFull: leaves.isFull ?? isFull,
    isCompacted: leaves.isCompacted ?? isCompacted,
  });
  draft.hasWatches ||= leaves.hasWatches ?? false;
  if (leaves.hasBackup) draft.backup = draft.stored;
  draft.emit({ ...request, member });
}

/** The members that a `call` names in its messages must have been in the cluster by then. */
export function needMembersOf(
  draft: Draft,
  { rpc, body = {}, returns = {} }: Extract<Request, { do: 'call' }>,
): void {
  const need = (name: string): string => resolveEvenIfRemoved(draft, name).member;
  mapMembers(RPCS[rpc].request, body, need);
  mapMembers(RPCS[rpc].response, returns, need);
}
