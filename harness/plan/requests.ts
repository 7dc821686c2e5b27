import { type Request, termsOf } from '../model/steps/requests.ts';
import { has, versionsWith } from '../model/version-table.ts';
import { type Draft, Unplannable } from './draft.ts';
import { resolveVia } from './roles.ts';

/** The requests that etcd takes on a member that is no voter of the majority. */
const ON_LEARNERS = ['status', 'backup'];
const WHEN_CUT_OFF = ['watch'];

export function planRequest(draft: Draft, request: Request): void {
  const what = `\`${request.do}\``;
  draft.needQuorum(what);
  const contact = resolveVia(draft, request.via) ?? draft.contact();
  const { member, version } = contact;
  const { feature, uses = [], makes = [] } = termsOf(request);
  const { made } = draft.stored;

  // Only the member that takes the call is asked for: what it does to older ones is worth a test.
  if (feature && !has(version, feature)) {
    throw new Unplannable(
      `${what} needs etcd ${versionsWith(feature)}, and ${member} runs ${version}`,
    );
  }
  const missing = uses.find((it) => it && !made.includes(it));
  if (missing) throw new Unplannable(`${what} needs ${missing}, which no earlier step has set up`);
  const repeated = makes.find((it) => made.includes(it));
  if (repeated) throw new Unplannable(`an earlier step has set up ${repeated} already`);

  if (request.do === 'watch' && request.from === 'compacted' && !draft.isCompacted)
    throw new Unplannable(
      '`watch: compacted` needs a compaction, and no earlier step has made one',
    );

  if (!(contact.learner ? ON_LEARNERS : WHEN_CUT_OFF).includes(request.do))
    draft.warnUnlessVoter(what, contact);

  draft.store({ made: [...made, ...makes] });
  if (request.do === 'compact') draft.isCompacted = true;
  if (request.do === 'fill-quota' || request.do === 'disarm')
    draft.store({ isFull: request.do === 'fill-quota' || undefined });
  if (request.do === 'watch') draft.hasWatches = true;
  if (request.do === 'backup') draft.backup = draft.stored;
  draft.emit({ ...request, member });
}
