// The checks that stand between one restart and the next.
import type { Instruction } from '../../model/runbook.ts';
import { minorOf } from '../../model/version.ts';
import type { DeployedMember, Deployment } from '../deployment.ts';
import { code, sh, WORKSTATION } from '../platforms/platform.ts';
import { isDowngrade } from '../rollback.ts';
import { hasLearners, type Hop } from '../route.ts';
import type { Context } from './inputs.ts';

/** `check` examines clusters from 3.4 on, the release that brought learners. */
export const canCheck = hasLearners;

export function awaitHealth(hop: Hop): Instruction {
  return {
    where: WORKSTATION,
    ...(canCheck(hop)
      ? { text: 'Wait until the cluster is sound.', commands: ['etcd-repro check --wait=5m'] }
      : {
          text: 'Repeat this until it reports every member as healthy.',
          commands: ['etcdctl endpoint health'],
        }),
  };
}

/** With fewer than three voters, every stop loses the quorum, so `check --stop` would always say no. */
function isSmall({ members }: Deployment): boolean {
  return members.filter((it) => !it.isLearner).length < 3;
}

/** Whether the gate before a member's turn passes only if that member is up. */
export function needsEveryMember(hop: Hop, deployment: Deployment): boolean {
  return isSmall(deployment) || !canCheck(hop);
}

export function mayStop(member: DeployedMember, hop: Hop, { deployment }: Context): Instruction {
  if (isSmall(deployment) && isDowngrade(hop)) return awaitStorageVersion(hop);
  if (needsEveryMember(hop, deployment)) return awaitHealth(hop);
  return {
    where: WORKSTATION,
    text: `Ask whether ${code(member.name)} may be stopped. Go on only after a yes.`,
    commands: [sh`etcd-repro check --stop=${member.id} --wait=5m`],
  };
}

/** A plain `check` says no for as long as a downgrade is enabled. */
function awaitStorageVersion({ from, to }: Hop): Instruction {
  return {
    where: WORKSTATION,
    text: `Repeat this until every member answers, and those on ${from} have the storage version ${minorOf(to)}.`,
    commands: ['etcdctl endpoint status --write-out=table'],
  };
}
