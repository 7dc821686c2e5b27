import { compareFaults, describeFault } from '../../model/fault.ts';
import type { Conclusion } from '../../model/results.ts';
import { createConclusion } from '../../model/status.ts';
import { minorOf, type Version } from '../../model/version.ts';
import { and } from '../../util/wording.ts';
import { lastPatchesBetween, releasesBetween } from './releases-between.ts';
import { isChange, type Side } from './search.ts';

export function conclude(
  sides: [Side, Side] | undefined,
  skipped: Map<Version, string>,
  confirmed: boolean,
): Conclusion {
  const lines = [...skipped].flatMap(([version, reason]) => `${version}: ${reason}`.split('\n'));
  const sections = [{ title: 'Skipped', lines }];
  if (!sides) {
    const headline = 'Fewer than two releases of the range could be tried.';
    return createConclusion({ headline, status: 'error', sections });
  }

  const [before, after] = sides;
  if (!isChange(sides)) {
    const headline = `No change: ${before.version} ${before.words}, and ${after.version} does the same.`;
    if (skipped.size === 0) return createConclusion({ headline, status: 'fail', sections });
    const untried = `But it may change in ${and([...skipped.keys()])}, which could not be tried.`;
    return createConclusion({ headline: `${headline} ${untried}`, status: 'error', sections });
  }
  const suspects = releasesBetween(before.version, after.version).slice(1);
  const where = suspects.length === 1 ? `in ${after.version}` : `in one of ${and(suspects)}`;
  const how =
    before.words === after.words
      ? `each of ${before.version} and ${after.version} ${after.words}, but their other faults differ`
      : `${before.version} ${before.words}, and ${after.version} ${after.words}`;
  const headline = [
    `The outcome changes ${where}: ${how}.`,
    confirmed
      ? 'Both did the same again.'
      : 'But they did not both do the same again, so chance has a part in it.',
    ...lastPatchesBetween(before.version, after.version).map(
      (it) =>
        `This tool knows no ${minorOf(it)} release after ${it}: if there is one, it may have the change too.`,
    ),
  ].join(' ');
  const { worse, better } = compareFaults(before.faults, after.faults);
  return createConclusion({
    headline,
    status: confirmed ? 'pass' : 'fail',
    bisection: { before: before.version, after: after.version },
    sections: [
      {
        title: `New or worse in ${after.version}`,
        lines: worse.map(describeFault),
        isReason: true,
      },
      {
        title: `Gone or milder in ${after.version}`,
        lines: better.map(describeFault),
        isReason: true,
      },
      ...sections,
    ],
  });
}
