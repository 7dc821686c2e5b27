// 3.6 does not start with v2 data. Keys can be deleted only while the v2 API is on, so that comes first.
import { mayBeOn, valueOf } from '../../config/config.ts';
import type { Instruction, RunbookSection } from '../../model/runbook.ts';
import { latestOf } from '../../model/version-table.ts';
import { checkV2 } from '../platforms/data-directory.ts';
import { chain, code, hostOf, sh, WORKSTATION } from '../platforms/platform.ts';
import { paragraph, steps } from './blocks.ts';
import type { Context } from './inputs.ts';

/** Earlier patches of its etcdutl do not look at the write-ahead log. */
export const V2_CHECKER = latestOf('3.5');

const CLEAN = '`No custom content found`';

/** `verdict` says what to make of the check's output. */
function checks({ deployment, platform }: Context, verdict: string): Instruction[] {
  return deployment.members.flatMap((member) => {
    const text = `Check a copy of the data of ${code(member.name)} for v2 content. ${verdict}`;
    if (platform.hasHostShell)
      return { where: hostOf(member), text, commands: checkV2(member, V2_CHECKER) };
    const fetch = platform.fetchData?.(member, 'copy');
    const check = sh`"$RELEASES"/${V2_CHECKER}/etcdutl check v2store --data-dir copy`;
    return fetch
      ? { where: WORKSTATION, text, commands: chain('rm -rf copy', fetch, check, 'rm -r copy') }
      : [];
  });
}

/** The last word before the hop, by which time the route has cleared what deleted keys leave behind. */
export function v2Gate(context: Context): Instruction[] {
  return checks(
    context,
    `Go on only if this prints ${CLEAN}. Otherwise go back to "Remove any v2 keys", and then have each member take a raft snapshot on 3.5.`,
  );
}

export function v2Section(context: Context): RunbookSection {
  const { members, hasTls, config, access } = context.deployment;
  const certificate = !access || access.cert ? ' --cert "$ETCDCTL_CERT" --key "$ETCDCTL_KEY"' : '';
  const ownAuthority = !access || access.cacert ? ' --cacert "$ETCDCTL_CACERT"' : '';
  const authority = access?.skipsVerification ? ' --insecure' : ownAuthority;
  const curl = `curl -fsS${hasTls ? authority + certificate : ''}`;
  const keys = `${members[0].clientUrl}/v2/keys`;
  const isOn = config !== undefined && mayBeOn(valueOf(config, 'enable-v2'));
  const looks = isOn
    ? []
    : checks(context, `If every member prints ${CLEAN}, skip the rest of this section.`);
  const cannotLook = !isOn && looks.length === 0;
  const turnOn = {
    where: context.platform.hasHostShell ? hostOf(members[0]) : WORKSTATION,
    text: `If the v2 API of ${code(members[0].name)} is off, restart that member with \`enable-v2\` set to true, as the first step shows. Take the setting out again in its turn of that step.`,
  };
  return {
    title: 'Remove any v2 keys',
    blocks: [
      paragraph(
        `3.6 does not start on a member that holds v2 keys, and they can be deleted only while the v2 API is on. ${cannotLook ? "Your tool leaves that API off, and Kubernetes has not used it since 1.13. If anything ever did, run `etcdutl check v2store` on a copy of each member's data directory." : 'So do this before anything else.'}`,
      ),
      ...(cannotLook
        ? []
        : [
            steps(
              ...looks,
              ...(isOn ? [] : [turnOn]),
              {
                where: WORKSTATION,
                text: 'List the v2 keys. Move what you still need to the v3 API, and stop the clients that write them.',
                commands: [`${curl} ${sh`${`${keys}/?recursive=true`}`}`],
              },
              {
                where: WORKSTATION,
                text: 'Delete each key or folder at the top of that list, with its name in place of `KEY`. This cannot be undone, since no backup holds v2 keys.',
                commands: [`${curl} -X DELETE ${sh`${`${keys}/KEY?recursive=true`}`}`],
              },
            ),
          ]),
    ],
  };
}
