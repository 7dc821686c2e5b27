// What a rehearsal takes from the user's running cluster. It makes only the calls that `check` makes.
import { resolve } from 'node:path';
import type { Config } from '../../config/config.ts';
import { diagnoseCluster } from '../../diagnose/cluster.ts';
import type { ClusterFinding } from '../../diagnose/diagnosis.ts';
import { type AccessOptions, readAccess } from '../../live/access.ts';
import { LiveCluster } from '../../live/cluster.ts';
import { type MemberDetails, readDetails } from '../../live/details.ts';
import { nameOf, storeEvidenceOf } from '../../live/view.ts';
import { lowest, minorOf, type Version } from '../../model/version.ts';
import type { ClientAccess, DeployedMember } from '../../route/deployment.ts';
import { unlessAborted } from '../../util/async.ts';
import { ReproError } from '../../util/errors.ts';
import { unique } from '../../util/lists.ts';
import { and } from '../../util/wording.ts';
import { examine, ruleOnHealth } from '../check/health.ts';

export interface Live {
  version: Version;
  /** `config` is the member's command line. */
  members: (DeployedMember & { config?: Config })[];
  voters: number;
  /** Of the largest database. */
  bytes: number;
  access: ClientAccess;
  hasTls: boolean;
  hasAuth: boolean;
  hasV2Keys: boolean;
  /** The data of a cluster that must be repaired first is not copied. */
  isCopied: boolean;
  /** What is wrong with the cluster now, and the damage that its stores hide. */
  findings: ClusterFinding[];
  doubts: string[];
  /** A sentence for each part of the cluster that could not be examined. Any rules out a go. */
  unseen: string[];
}

interface Asking {
  /** The file to which the leader's data is copied, if the user asked for that. */
  copyTo?: string;
  signal?: AbortSignal;
  say: (text: string) => void;
}

export async function examineLive(options: AccessOptions, asking: Asking): Promise<Live> {
  const access = await readAccess(options);
  const cluster = new LiveCluster(access);
  const paths = [options.cacert, options.cert, options.key].map((it) => it && resolve(it));
  const [cacert, cert, key] = paths;
  const skipsVerification = options.insecureSkipTlsVerify;
  try {
    const seen = await unlessAborted(lookAt(cluster, asking), asking.signal);
    return {
      ...seen,
      access: { cacert, cert, key, user: access.login?.username, skipsVerification },
    };
  } finally {
    cluster.close();
  }
}

async function lookAt(
  cluster: LiveCluster,
  { copyTo, say }: Asking,
): Promise<Omit<Live, 'access'>> {
  const examination = examine(await cluster.look());
  const { view } = examination;
  const { findings, gaps } = ruleOnHealth(examination);
  const versions = view.reports.map((it) => it.status.version);
  const minors = unique(versions.map(minorOf)).sort();
  if (minors.length > 1)
    throw new ReproError(
      `the members run ${and(minors)}, so a hop is under way. Finish it or roll it back first: \`check\` says how`,
    );

  const details = await readDetails(cluster, view, say);
  // What was not seen could hide damage. A finding may explain it, so that becomes a no-go instead.
  const unseen = [...gaps, ...details.filter((it) => !it.member.learner).flatMap(whyUnread)];
  const [firstUnseen] = unseen;
  if (firstUnseen && findings.length === 0)
    throw new ReproError(`not enough of the cluster was seen to rehearse it. ${firstUnseen}`);
  const stores = details.flatMap((it) => it.store.value ?? []);
  const hidden = diagnoseCluster(storeEvidenceOf(view, stores));
  const source = findings.length === 0 ? view.reports.find((it) => it.status.isLeader) : undefined;
  if (copyTo && source) await cluster.connectionTo(source).saveStore(copyTo);

  const members = view.members.map((member) => ({
    name: nameOf(member),
    id: member.id,
    clientUrl: member.report?.status.endpoint ?? member.clientUrls[0] ?? '',
    peerUrls: member.peerUrls,
    isLearner: member.learner,
    config: details.find((it) => it.member === member)?.config,
  }));
  return {
    version: lowest(versions) ?? '',
    members,
    voters: view.members.filter((it) => !it.learner).length,
    bytes: Math.max(...view.reports.map((it) => it.status.bytes)),
    hasTls: members.some((it) => it.clientUrl.startsWith('https:')),
    hasAuth: stores.some((it) => it.contents.auth.enabled),
    hasV2Keys: details.some((it) => it.v2Keys),
    isCopied: Boolean(copyTo && source),
    findings: [
      ...findings,
      ...hidden.findings.filter((it) =>
        findings.every(({ signature }) => signature !== it.signature),
      ),
    ],
    unseen,
    doubts: [
      // Early releases of 3.4 let no learner send its store, so that is only a doubt.
      ...details.filter((it) => it.member.learner).flatMap(whyUnread),
      ...hidden.questions.map(
        (it) => `In the store of ${it.source}: ${it.text} Bring ${it.bring}.`,
      ),
    ],
  };
}

function whyUnread({ member, store: { reason } }: MemberDetails): string[] {
  return reason ? [`The store of ${nameOf(member)} was not read. ${reason.text}`] : [];
}
