// Works out what the members of the user's cluster are called, and where they keep their data.
import { isAbsolute } from 'node:path/posix';
import { type Config, valueOf } from '../../config/config.ts';
import type { ListedMember } from '../../diagnose/evidence.ts';
import { type DeployedMember, type Deployment, unnamedMember } from '../../route/deployment.ts';
import { platformOf } from '../../route/platforms/platforms.ts';
import { usesTls } from './cases/cluster.ts';
import type { Subject } from './subject.ts';

export function deploymentOf(subject: Subject): Deployment {
  const { live, listed = [], size, profiles, platform, config, hasAuth, backup } = subject;
  const [profile] = profiles;
  const named = live?.members ?? listed.flatMap(fromList);
  const isNamed = live !== undefined || (named.length > 0 && named.length === listed.length);
  const all = isNamed ? named : Array.from({ length: size }, (_, it) => unnamedMember(it + 1));
  const ordered =
    !live && isNamed
      ? all.toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
      : all;
  // Learners come first, so that the last member can lead.
  const [first = unnamedMember(1), ...others] = ordered
    .toSorted((a, b) => Number(!a.isLearner) - Number(!b.isLearner))
    .map((it) => withDirectories(it, subject));
  return {
    members: [first, ...others],
    isNamed,
    hasTls:
      live?.hasTls ?? (isNamed ? first.clientUrl.startsWith('https:') : usesTls(subject, profile)),
    hasAuth,
    platform,
    config: config?.read,
    access: live?.access,
    hasV2Keys: [live, backup].some((it) => it?.hasV2Keys),
  };
}

function fromList({
  name,
  id,
  learner: isLearner,
  peerUrls,
  clientUrls: [clientUrl] = [],
}: ListedMember): DeployedMember[] {
  return name && clientUrl ? [{ name, id, peerUrls, clientUrl, isLearner }] : [];
}

/** A member's own command line counts first. A file is one member's, so a path with that name in it fits no other. */
function withDirectories(
  { config: own, ...member }: DeployedMember & { config?: Config },
  subject: Subject,
): DeployedMember {
  // A path inside a container is not the one on its host.
  if (subject.platform === 'containers') return member;
  const files = { settings: subject.config?.read.settings.filter((it) => it.line > 0) ?? [] };
  const owner = valueOf(files, 'name');
  const pathOf = (name: string): string | undefined => {
    const written = valueOf(files, name) ?? '';
    const isAnothers = owner !== undefined && owner !== member.name && written.includes(owner);
    const path =
      (own && valueOf(own, name)) ?? (isAnothers || /[$%{]/.test(written) ? '' : written);
    return isAbsolute(path) ? path.replace(/(?<=.)\/+$/, '') : undefined;
  };
  return {
    ...member,
    dataDir: pathOf('data-dir') ?? platformOf(subject).dataDir,
    walDir: pathOf('wal-dir'),
  };
}
