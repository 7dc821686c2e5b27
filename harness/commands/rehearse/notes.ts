// What a rehearsal tells besides its answer. Nothing here prints a value of the user's.
import type { CaseRun, Conclusion } from '../../model/results.ts';
import { hopsOf, minorOf, minorsBetween } from '../../model/version.ts';
import { groupBy } from '../../util/lists.ts';
import { count } from '../../util/wording.ts';
import { describeRemark, placeOf, type Remark } from './config/config.ts';
import { editsAlong } from './config/edits.ts';
import { CASES, sizeOf } from './matrix.ts';
import { canDowngrade } from './paths.ts';
import type { Subject } from './subject.ts';

export function configSections({ config, versions }: Subject): Conclusion['sections'] {
  if (!config) return [];
  const { flags, shape, replaced, untested, warnings } = config.split;
  const { version } = config.read;
  const byReason = (remarks: Remark[]): string[] =>
    groupBy(remarks, (it) => it.reason).map(
      (alike) => `${alike.map((it) => it.written).join(', ')}: ${alike[0].reason}.`,
    );
  return [
    {
      title: 'Settings not read, which rule out a go',
      lines: config.read.unread.map(describeRemark),
    },
    ...editsAlong(config.read, versions).map(({ to, edits }) => ({
      title: `Edits that the config needs for ${to}`,
      lines: edits.map((it) => `${placeOf(it)}: ${it.sentence}`),
    })),
    {
      title: 'Warnings about the config',
      lines: [
        ...(version && version !== versions[0]
          ? [`It names etcd ${version}, and the path begins with ${versions[0] ?? ''}.`]
          : []),
        ...warnings.map(describeRemark),
      ],
    },
    {
      title: 'Settings carried over',
      lines: [
        ...Object.entries(flags).map(([name, value]) => `${name}=${value}`),
        ...(shape.size ? [count(shape.size, 'member')] : []),
        ...(config.read.hasAuth ? ['authentication'] : []),
      ],
    },
    { title: 'Settings replaced', lines: byReason(replaced) },
    { title: 'Settings not tested', lines: byReason(untested) },
  ];
}

export function rollbackAdvice(subject: Subject, runs: CaseRun[]): string[] {
  const proof = (name: string): string => {
    const own = runs.filter((it) => it.result.name === name);
    const failed = own.find((it) => it.result.outcome !== 'healthy');
    if (own.length === 0) return 'not run';
    return failed ? `${failed.result.outcome} in ${name}` : 'it worked here';
  };
  return hopsOf(subject.versions)
    .filter(({ from, to }) => minorsBetween(from, to) > 0)
    .flatMap(({ from, to }) => [
      `The point of no return is when the last member starts on ${to}.`,
      ...(sizeOf(subject) > 1
        ? [`  Before it, restart a member on ${from} (${proof(CASES.rollBack)}).`]
        : []),
      canDowngrade(to, from)
        ? `  After it, run \`etcdctl downgrade enable ${minorOf(from)}\` first (${proof(CASES.downgrade)}).`
        : '  After it, restore a backup from before the hop (not run).',
    ]);
}

export function notChecked(subject: Subject): string[] {
  const { profiles, config, backup, timing } = subject;
  return [
    ...profiles.flatMap(({ name, notImitated }) =>
      notImitated ? `Of ${name}: ${notImitated}.` : [],
    ),
    !config && 'Your settings. Give --config.',
    !backup && 'Your data, and damage from releases before the first of the path. Give --snapshot.',
    ...(backup
      ? [
          backup.hasV2Checked
            ? "The other members' stores."
            : "The other members' stores, the write-ahead log and v2 data: a backup has none of them.",
          ...backup.doubts,
        ]
      : []),
    backup?.hasAuth &&
      'Logins and tokens. Authentication was on, and a certificate got in as root.',
    timing === 'fast' &&
      'How long an outage lasts at your own timeouts: elections here are short. Give --timing real.',
    `Your load, disks, network and ${subject.clients.length > 0 ? 'other ' : ''}clients, and any size but ${count(sizeOf(subject), 'member')}.`,
  ].filter((it) => typeof it === 'string');
}
