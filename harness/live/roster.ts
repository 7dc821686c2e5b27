// Works out which endpoint belongs to which member.
import { urlOf } from '../etcd/client/endpoint.ts';
import type { MemberEntry } from '../model/member.ts';
import { groupBy } from '../util/lists.ts';
import { endpointAt } from './access.ts';
import {
  type ClusterMember,
  type ClusterView,
  nameOf,
  type Report,
  type SilentEndpoint,
} from './view.ts';

export function viewOf(answers: Report[], silent: SilentEndpoint[]): ClusterView {
  // Without metrics, only the term and the member list tell two processes with one id from two URLs of one.
  const reports = groupBy(answers, ({ status, list }) =>
    [status.id, status.clusterId, status.process ?? JSON.stringify([status.term, list])].join(),
  ).map(([first]) => first);
  const members = entriesOf(reports).map((entry): ClusterMember => {
    const report = reports.find((it) => it.status.id === entry.id);
    const silence = report ? undefined : silent.find((it) => advertises(entry, it.endpoint));
    return { ...entry, report, silence };
  });
  members.sort((a, b) => nameOf(a).localeCompare(nameOf(b), 'en', { numeric: true }));

  // An endpoint may reach a member by another name than the one that it advertises.
  const strays = silent.filter((it) => !members.some((entry) => advertises(entry, it.endpoint)));
  const [unseen, ...moreUnseen] = members.filter((it) => it.name && !it.report && !it.silence);
  if (!unseen || moreUnseen.length > 0 || strays.length !== 1) return { members, reports, strays };
  unseen.silence = strays[0];
  return { members, reports, strays: [] };
}

/** The list of the member that is furthest ahead counts first, unless it lacks the name. A voter in any list is taken for one. */
function entriesOf(reports: Report[]): MemberEntry[] {
  const newestFirst = reports.toSorted((a, b) => b.status.appliedIndex - a.status.appliedIndex);
  const listed = groupBy(
    newestFirst.flatMap((it) => it.list ?? []),
    (it) => it.id,
  ).map((entries) => ({
    ...(entries.find((it) => it.name) ?? entries[0]),
    learner: entries.every((it) => it.learner),
  }));
  const unlisted = reports
    .filter(({ status }) => !listed.some((it) => it.id === status.id))
    .map(({ name = '', status: { id, isLearner, endpoint } }) => ({
      id,
      name,
      learner: isLearner,
      peerUrls: [],
      clientUrls: [endpoint],
    }));
  return [...listed, ...unlisted];
}

function advertises({ clientUrls }: MemberEntry, url: string): boolean {
  return clientUrls.some((it) => {
    const endpoint = endpointAt(it, {});
    return endpoint && urlOf(endpoint.address, endpoint.tls !== undefined) === url;
  });
}
