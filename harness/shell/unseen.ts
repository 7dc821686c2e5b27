// The failures that a script's checks would miss. It must not exit 0 over one of them.
import type { Case } from '../model/case.ts';
import type { Failure } from '../model/failure.ts';
import { bugsExpected } from '../model/settings.ts';

const UNSEEN: Record<string, string> = {
  'downgrade-never-answers': 'is a refusal that the case itself expects',
  'learner-refuses-backup': 'is an error that etcdctl hides behind a timeout',
  'denied-write-breaks-restart': 'needs a client that keeps its token, and etcdctl keeps none',
  'promotion-hides-stale-token': 'needs a client that keeps its token, and etcdctl keeps none',
  'snapshot-keeps-old-confstate': "shows only in a member's db file",
};

/** The invariants for which a script has a check of its own. */
const CHECKED =
  `answers no-strangers nobody-missing voters-are-voters learners-are-learners same-peer-urls
  versions writes-kept revisions-agree hashes-agree takes-writes serves-reads`.split(/\s+/);

/** A script sees every step that fails, and some of what the judge finds. */
export function isSeenByScript({ kind, during }: Failure): boolean {
  return kind !== 'invariant' || CHECKED.includes(during);
}

/** Why a script could take every step of this case and still not see what it expects. */
export function whyUnseen({ expect, cluster, signatures }: Case): string | undefined {
  if (cluster.tls) return 'it has `tls`, and a script makes no certificates';
  if (expect !== 'healthy' && 'latent' in expect)
    return "it expects `latent` damage, which only a member's db file shows. Export a case in which the damage does harm";
  for (const id of bugsExpected(expect)) {
    if (UNSEEN[id]) return `its bug, ${id}, ${UNSEEN[id]}`;
    if (signatures.some((it) => it.id === id && !it.error && !it.diverges))
      return `its bug, ${id}, is told by a line in a log, which a script does not look for`;
  }
  return undefined;
}
