// The ways back from one step of the runbook.
import { describeChange } from '../../config/edits.ts';
import { assignment } from '../../config/spellings.ts';
import type { RunbookSection } from '../../model/runbook.ts';
import { minorsBetween } from '../../model/version.ts';
import { has } from '../../model/version-table.ts';
import { lastOf } from '../deployment.ts';
import { code } from '../platforms/platform.ts';
import { COMPATIBLE_FLAG, restoreToolFor, type WayBack, waysBack } from '../rollback.ts';
import { link, paragraph, steps } from './blocks.ts';
import { cancelDowngrade, enableDowngrade, guideTo } from './downgrade.ts';
import { awaitHealth, needsEveryMember } from './gates.ts';
import type { Context, Step } from './inputs.ts';
import { changeBack, formOf, type Turn, turnSections } from './turns.ts';

type Procedure = Pick<RunbookSection, 'blocks' | 'sections'>;

export function backupOf({ number }: Step): string {
  return `before-step-${number}.db`;
}

export function rollbackSections(step: Step, context: Context): RunbookSection[] {
  const { members, hasAuth } = context.deployment;
  return waysBack(step, { size: members.length, hasAuth }).map((way) => ({
    title: `${way.when}: ${way.rollback === 'restore' ? 'restore the backup' : `go back to ${step.from}`}`,
    isFallback: true,
    ...(way.rollback === 'restore' ? restore(way, step, context) : rollBack(way, step, context)),
  }));
}

function introduction({ rollback, when, summary }: WayBack, { proof }: Context): string {
  const name = proof.rollbacks[rollback];
  return `${when}, ${summary}. ${name ? `The case \`${name}\` rehearsed what this does to etcd.` : 'This was not rehearsed.'}`;
}

function rollBack(way: WayBack, step: Step, context: Context): Procedure {
  const { platform, deployment } = context;
  const { rollback } = way;
  const back = { from: step.to, to: step.from };
  const isWithinMinor = minorsBetween(step.from, step.to) === 0;
  if (platform.whyNoRollback && (!isWithinMinor || !platform.restart))
    return {
      blocks: [paragraph(`${platform.whyNoRollback} The nearest thing is the restore below.`)],
    };

  const compatible = { old: [], new: [assignment(COMPATIBLE_FLAG, 'true', formOf(context))] };
  const turn: Turn = (member) => {
    const { release, edits } = changeBack(step, member, context);
    const more = rollback === 'rolling-downgrade' ? [describeChange(compatible)] : [];
    return [{ release, edits: [...edits, ...more] }];
  };
  const { members } = deployment;
  // The member that was changed last may be down, and then no other can be stopped.
  const changed = (isWithinMinor ? members : members.slice(0, -1)).toReversed();
  const isPlain = rollback === 'old-binary';
  const turns = turnSections(isPlain ? changed : members, turn, back, context);
  const notes = [
    isPlain && `Skip each member that still runs ${step.from}.`,
    isPlain &&
      needsEveryMember(back, deployment) &&
      'If a member is down, skip the wait with which its turn begins.',
    isPlain &&
      !isWithinMinor &&
      `If ${code(lastOf(members).name)} was changed too and has not started on ${step.to}, take it back first, in the same way as the others.`,
  ];
  const { beforeRollback, afterRollback } = platform;
  return {
    blocks: [
      paragraph([introduction(way, context), ...notes].filter(Boolean).join(' ')),
      ...(isPlain ? [] : guideTo(back)),
      ...(beforeRollback ? [steps(beforeRollback)] : []),
    ],
    sections: [
      ...(rollback === 'downgrade' ? [enableDowngrade(back)] : []),
      ...turns,
      {
        title: 'Afterwards',
        blocks: [steps(awaitHealth(back), ...(afterRollback ? [afterRollback] : []))],
      },
      ...(rollback === 'downgrade' ? [cancelDowngrade(back, deployment)] : []),
    ],
  };
}

function restore(way: WayBack, step: Step, context: Context): Procedure {
  const { platform, deployment } = context;
  const { beforeRollback, afterRollback, restoreGuide } = platform;
  const procedure = platform.restore(
    {
      step: step.number,
      backup: backupOf(step),
      tool: restoreToolFor(step.from),
      changeOf: (member) => changeBack(step, member, context),
    },
    deployment,
  );
  const cautions = [
    has(step.from, 'v2Api') && 'A backup has no v2 data, so that is lost too.',
    step.edits.length > 0 && 'Skip the edits of a member that you have not yet changed.',
    'The members get new ids, so rehearse again before you go on.',
  ];
  return {
    blocks: [
      paragraph([introduction(way, context), ...cautions].filter(Boolean).join(' ')),
      ...(restoreGuide ? [link(restoreGuide.text, restoreGuide.url)] : []),
      steps(
        ...[
          beforeRollback ?? [],
          procedure,
          awaitHealth({ from: step.from, to: step.from }),
          afterRollback ?? [],
        ].flat(),
      ),
    ],
  };
}
